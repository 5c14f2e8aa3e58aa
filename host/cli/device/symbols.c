#include "symbols.h"

#include <dlfcn.h>

bool symbols_load(const char *library, const symbol *symbols, size_t count, failure *why)
{
    void *handle = dlopen(library, RTLD_NOW);
    bool ok = handle;
    for (size_t i = 0; ok && i < count; i++) {
        *symbols[i].function = dlsym(handle, symbols[i].name);
        ok = *symbols[i].function;
    }
    return ok || FAIL_WITH(why, STATUS_RESOURCE, "%s", dlerror());
}
