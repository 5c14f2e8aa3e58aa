/* This compiles with -Werror only if the project's own declarations of CUDA agree with NVIDIA's.
 * .ci/run puts cuda.h and nvrtc.h of CUDA 12 before it, which a linter does not. */
#include "callers_api.h"

#ifdef CUDA_VERSION

#define SAME_VALUE(name, value) _Static_assert((name) == (value), #name " has another value");
CUDA_CONSTANTS(SAME_VALUE)
CALLERS_CONSTANTS(SAME_VALUE)

#define IS_UNSIGNED(Type) _Static_assert(_Generic((Type)0, unsigned : 1, default : 0), #Type);
IS_UNSIGNED(CUresult)
IS_UNSIGNED(CUdevice_attribute)
IS_UNSIGNED(CUpointer_attribute)
IS_UNSIGNED(CUfunction_attribute)
IS_UNSIGNED(CUstreamCaptureStatus)
IS_UNSIGNED(CUstreamCaptureMode)
IS_UNSIGNED(nvrtcResult)

/* NVIDIA's headers rename a function by a macro, and its plain name is then an older function. */
#define TEXT_OF(name) #name
#define NOT_RENAMED(name, ...)                                                                     \
    _Static_assert(sizeof #name == sizeof TEXT_OF(name), #name " is " TEXT_OF(name));
DRIVER_FUNCTIONS(NOT_RENAMED)
CALLERS_FUNCTIONS(NOT_RENAMED)
NVRTC_FUNCTIONS(NOT_RENAMED)

#define REAL_FUNCTION(name, ...) name,
const CallersDriver driver = {DRIVER_FUNCTIONS(REAL_FUNCTION) CALLERS_FUNCTIONS(REAL_FUNCTION)};
const Nvrtc nvrtc = {NVRTC_FUNCTIONS(REAL_FUNCTION)};

#endif
