/* The CUDA driver and NVRTC, opened at run time. Each function returns NULL, or else what is
 * missing and what may help, in text that is never freed. */
#ifndef NPR_LIBRARIES_H
#define NPR_LIBRARIES_H

#include "cuda_api.h"

/* Also initialises it. */
const char *npr_load_driver(Driver *driver);

/* The newest whose code this driver can run, on a GPU of this capability, such as 90. */
const char *npr_load_nvrtc(const Driver *driver, int capability, Nvrtc *nvrtc);

#endif
