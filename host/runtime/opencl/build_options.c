#include "build_options.h"

#include "base/numbers.h"
#include "runtime/memory.h"

#include <string.h>

#define BLANKS " \t\n\v\f\r"

/* Parts of the standard's options, and of Clang's, which many drivers take too. */
static const char *const LOOSE_ARITHMETIC[] = {
    "-math",    "-mad",   "fmad",   "fast",        "signed-zero", "single-precision", "-no-nans",
    "-no-infs", "honor-", "approx", "fp-contract", "fp-model",    "reassociate",      "fp-eval"};

static bool loosens_arithmetic(const char *option)
{
    if (option[0] != '-' || option[1] == 'D' || option[1] == 'I') return false;
    for (size_t k = 0; k < LENGTH(LOOSE_ARITHMETIC); k++) {
        if (strstr(option, LOOSE_ARITHMETIC[k])) return true;
    }
    return false;
}

npr_status npr_keep_build_options(Engine *engine, const char *options)
{
    Device *device = engine->device;
    const size_t size = strlen(options) + 1;
    char *option = device->build_options = npr_allocate(engine, size);
    if (!option) return NPR_ERROR_MEMORY;
    memcpy(option, options, size);
    while (*(option += strspn(option, BLANKS))) {
        const size_t length = strcspn(option, BLANKS);
        const char next = option[length];
        option[length] = '\0';
        if (loosens_arithmetic(option + (*option == '"'))) memset(option, ' ', length);
        option += length;
        if (next) *option++ = ' '; /* pocl knows no other blank. */
    }
    return NPR_OK;
}
