#include "libraries.h"

#include "base/numbers.h"
#include "base/system.h"

#include <stdio.h>
#include <stdlib.h>

#define OLDEST_CUDA 12 /* The first whose NVRTC compiles C++20. */

#define LEAST_CAPABILITY_AFTER_12 75

#ifdef _WIN32
#define DRIVER_NAME "nvcuda.dll"
#define NVRTC_NAME "%s%snvrtc64_%d0_0.dll"
#define BUILTINS_NAME "%s%snvrtc-builtins64_%d%d.dll"
#define TOOLKIT_FOLDER(version) ((version) > 12 ? "\\bin\\x64\\" : "\\bin\\")
#else
#define DRIVER_NAME "libcuda.so.1"
#define NVRTC_NAME "%s%slibnvrtc.so.%d"
#define BUILTINS_NAME "%s%slibnvrtc-builtins.so.%d.%d"
#define TOOLKIT_FOLDER(version) "/lib64/"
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
static bool load_nvrtc(int version, Nvrtc *nvrtc)
{
    static const Symbol symbols[] = {NVRTC_FUNCTIONS(NVRTC_SYMBOL)};
    const char *const toolkits[] = {"", getenv("CUDA_HOME"), getenv("CUDA_PATH"),
                                    "/usr/local/cuda"};
    for (size_t k = 0; k < LENGTH(toolkits); k++) {
        if (!toolkits[k]) continue;
        const char *folder = *toolkits[k] ? TOOLKIT_FOLDER(version) : "";
        char path[4096];
        snprintf(path, sizeof path, NVRTC_NAME, toolkits[k], folder, version);
        void *library = npr_open_library(path);
        if (!library) continue;
        if (!npr_find_symbols(library, symbols, LENGTH(symbols), nvrtc)) return false;
        /* NVRTC opens this by its name alone, which finds one in a toolkit only if it is loaded. */
        int minor = 0;
        nvrtc->nvrtcVersion(&version, &minor);
        snprintf(path, sizeof path, BUILTINS_NAME, toolkits[k], folder, version, minor);
        npr_open_library(path);
        return true;
    }
    return false;
}

const char *npr_load_nvrtc(const Driver *driver, int capability, Nvrtc *nvrtc)
{
    const int newest =
        capability < LEAST_CAPABILITY_AFTER_12 ? OLDEST_CUDA : major_version_of(driver);
    for (int version = newest; version >= OLDEST_CUDA; version--) {
        if (load_nvrtc(version, nvrtc)) return NULL;
    }
    return "there is no NVRTC from CUDA 12 up to the newest for this GPU and driver: install a "
           "CUDA toolkit and "
           "set CUDA_HOME, or install the pip package nvidia-cuda-nvrtc-cu12 and put its lib "
           "folder on the library path";
}
