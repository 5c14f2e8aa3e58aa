#include "libraries.h"

#include "base/numbers.h"
#include "base/system.h"

#include <stdio.h>
#include <stdlib.h>

#define OLDEST_CUDA 12 /* The first whose NVRTC compiles C++20. */

#ifdef _WIN32
#define DRIVER_NAME "nvcuda.dll"
#define NVRTC_NAME "%s%snvrtc64_%d0_0.dll"
#define TOOLKIT_FOLDER "\\bin\\"
#else
#define DRIVER_NAME "libcuda.so.1"
#define NVRTC_NAME "%s%slibnvrtc.so.%d"
#define TOOLKIT_FOLDER "/lib64/"
#endif

#define DRIVER_SYMBOL(name, ...) {#name, offsetof(Driver, name)},
#define NVRTC_SYMBOL(name, ...) {#name, offsetof(Nvrtc, name)},

static int major_version_of(const Driver *driver)
{
    int version = 0;
    driver->cuDriverGetVersion(&version);
    return version / 1000;
}

const char *npr_load_driver(Driver *driver)
{
    static const Symbol symbols[] = {DRIVER_FUNCTIONS(DRIVER_SYMBOL)};
    void *library = npr_open_library(DRIVER_NAME);
    if (!library) return "there is no CUDA driver (" DRIVER_NAME "): install NVIDIA's GPU driver";
    if (!npr_find_symbols(library, symbols, LENGTH(symbols), driver) ||
        major_version_of(driver) < OLDEST_CUDA)
        return "the NVIDIA driver is older than CUDA 12: install a newer one";
    if (driver->cuInit(0) == CUDA_SUCCESS) return NULL;
    return "the CUDA driver finds no GPU that it can use, or this process is a fork of one that "
           "used CUDA: check nvidia-smi and CUDA_VISIBLE_DEVICES";
}

/* One that the process has loaded or the system's loader finds, or else a toolkit's. */
static void *open_nvrtc(int version)
{
    const char *const toolkits[] = {"", getenv("CUDA_HOME"), getenv("CUDA_PATH"),
                                    "/usr/local/cuda"};
    void *library = NULL;
    for (size_t k = 0; k < LENGTH(toolkits) && !library; k++) {
        char path[4096];
        if (!toolkits[k]) continue;
        snprintf(path, sizeof path, NVRTC_NAME, toolkits[k], *toolkits[k] ? TOOLKIT_FOLDER : "",
                 version);
        library = npr_open_library(path);
    }
    return library;
}

const char *npr_load_nvrtc(const Driver *driver, Nvrtc *nvrtc)
{
    static const Symbol symbols[] = {NVRTC_FUNCTIONS(NVRTC_SYMBOL)};
    for (int version = major_version_of(driver); version >= OLDEST_CUDA; version--) {
        void *library = open_nvrtc(version);
        if (library && npr_find_symbols(library, symbols, LENGTH(symbols), nvrtc)) return NULL;
    }
    return "there is no NVRTC from CUDA 12 up to the driver's version: install a CUDA toolkit and "
           "set CUDA_HOME, or install the pip package nvidia-cuda-nvrtc-cu12 and put its lib "
           "folder on the library path";
}
