/* Linked around the library, this makes a device and the threaded C path lose the last pair of
 * every search, or with a history the last that ended, so that the tests can see the command
 * notice. Where there are shifts, it makes the first one wrong instead. With LOSSY_HIDES_FLOAT64
 * set, no device is listed as having float64. */
#include <nearpairs.h>
#include <stdlib.h>

__typeof__(npr_search_create) __real_npr_search_create, __wrap_npr_search_create;
__typeof__(npr_search_run) __real_npr_search_run, __wrap_npr_search_run;
__typeof__(npr_device_describe) __real_npr_device_describe, __wrap_npr_device_describe;

static const npr_search *lossy_search;

npr_status __wrap_npr_search_create(npr_context *context, npr_search **search)
{
    npr_status status = __real_npr_search_create(context, search);
    npr_device_info info = {.size = sizeof info};
    npr_context_describe(context, &info);
    lossy_search = info.backend != NPR_BACKEND_CPU || info.compute_units > 1 ? *search : NULL;
    return status;
}

npr_status __wrap_npr_search_run(npr_search *search, npr_set *set, const npr_request *request,
                                 npr_result *result)
{
    npr_status status = __real_npr_search_run(search, set, request, result);
    uint64_t *count = request->history ? &result->ended_count : &result->count;
    if (search != lossy_search || *count == 0) return status;
    if (result->shifts)
        ((npr_shift *)result->shifts)->periods[0] += 100;
    else
        --*count;
    return status;
}

npr_status __wrap_npr_device_describe(uint32_t index, npr_device_info *info)
{
    npr_status status = __real_npr_device_describe(index, info);
    if (getenv("LOSSY_HIDES_FLOAT64")) info->has_float64 = false;
    return status;
}
