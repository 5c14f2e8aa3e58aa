#include "values.h"

#include "read/span.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

const char *const BACKEND_NAMES[] = {"auto", "cpu", "opencl", "cuda", NULL};
const char *const KERNELS_NAMES[] = {"auto", "gpu", "cpu", NULL};
const char *const SIMD_NAMES[] = {"auto", "portable", "avx2", "avx512", NULL};
const char *const METHOD_NAMES[] = {"auto", "grid", "brute", "tree", "sweep", NULL};
const char *const IMAGES_NAMES[] = {"nearest", "all", NULL};
const char *const REACH_NAMES[] = {"sum", "max", NULL};
const char *const LISTS_NAMES[] = {"none", "half", "full", NULL};
const char *const TYPE_NAMES[] = {"float32", "float64", NULL};

phrase method_names(unsigned methods)
{
    phrase out = {""};
    for (unsigned method = 0; METHOD_NAMES[method]; method++) {
        size_t used = strlen(out.text);
        if (methods & 1U << method)
            snprintf(out.text + used, sizeof out.text - used, "%s%s", used ? ", " : "",
                     METHOD_NAMES[method]);
    }
    return out;
}

static void list_choice(failure *why, size_t index, const char *name)
{
    size_t used = strnlen(why->message, sizeof why->message - 1);
    snprintf(why->message + used, sizeof why->message - used, "%s %s", index ? "," : "", name);
}

bool value_choice(const char *text, const char *const *names, unsigned *index, failure *why)
{
    for (*index = 0; names[*index]; ++*index)
        if (strcasecmp(text, names[*index]) == 0) return true;
    failure_set(why, STATUS_INPUT, "'%s' is not one of", text);
    for (size_t i = 0; names[i]; i++) list_choice(why, i, names[i]);
    return false;
}

/* A number and an optional K, M, G or T, which are the powers of `base`. Returns what follows. */
static const char *parse_scaled(const char *text, unsigned base, long double *value)
{
    static const char SUFFIXES[] = "KMGT";
    char *end = NULL;
    *value = strtold(text, &end);
    if (!isdigit((unsigned char)*text)) *value = NAN;
    const char *suffix = *end ? strchr(SUFFIXES, toupper((unsigned char)*end)) : NULL;
    if (!suffix) return end;
    *value = roundl(*value * powl(base, (long double)(suffix - SUFFIXES + 1)));
    return end + 1;
}

bool value_count(const char *text, uint64_t least, uint64_t most, uint64_t *count, failure *why)
{
    long double value = 0;
    if (*parse_scaled(text, 1000, &value) || value != truncl(value) || value < (long double)least ||
        value > (long double)most)
        return FAIL(why, "'%s' is not a whole number from %" PRIu64 " to %" PRIu64, text, least,
                    most);
    *count = (uint64_t)value;
    return true;
}

bool value_bytes(const char *text, uint64_t *bytes, failure *why)
{
    long double value = 0;
    const char *unit = parse_scaled(text, 1024, &value);
    if ((*unit && !span_among(span_of(unit), "B iB")) || !(value >= 1 && value < 0x1p64L))
        return FAIL(why, "'%s' is not a size such as 500M or 2G", text);
    *bytes = (uint64_t)value;
    return true;
}

bool value_length(const char *text, double *length, failure *why)
{
    char *end = NULL;
    *length = strtod(text, &end);
    if (end != text && !*end && *length >= 0 && *length <= 0x1p62) return true;
    return FAIL(why, "'%s' is not a length from 0 to 2^62", text);
}

/* `item` is a copy, which `add` may cut up. */
static bool add_each(const char *list, bool (*add)(char *item, void *to, failure *why), void *to,
                     failure *why)
{
    char *copy = strdup(list);
    bool ok = copy || FAIL_NO_MEMORY(why);
    for (char *rest = copy; ok && rest;) ok = add(strsep(&rest, ","), to, why);
    free(copy);
    return ok;
}

typedef struct period_list {
    double lengths[3];
    size_t count;
} period_list;

static bool add_period(char *text, void *to, failure *why)
{
    period_list *list = to;
    return list->count < COUNT_OF(list->lengths) &&
           value_length(text, &list->lengths[list->count++], why);
}

bool value_periodic(const char *text, options *out, failure *why)
{
    period_list list = {0};
    if (!span_among(span_of(text), "none box") &&
        (!add_each(text, add_period, &list, why) || list.count < 2))
        return FAIL(why, "'%s' is not none, box, or two or three lengths such as 10,10,0", text);
    out->periodic = span_among(span_of(text), "box") ? PERIODIC_BOX : PERIODIC_GIVEN;
    memcpy(out->periods, list.lengths, sizeof out->periods);
    return true;
}

typedef struct choice_set {
    const char *const *names;
    unsigned bits;
} choice_set;

static bool add_choice(char *name, void *to, failure *why)
{
    choice_set *set = to;
    unsigned index = 0;
    if (!value_choice(name, set->names, &index, why)) return false;
    set->bits |= 1U << index;
    return true;
}

bool value_choices(const char *list, const char *const *names, unsigned *bits, failure *why)
{
    choice_set set = {names, *bits};
    bool ok = add_each(list, add_choice, &set, why);
    *bits = set.bits;
    return ok;
}

static bool add_scenes(char *name, void *to, failure *why)
{
    options *out = to;
    size_t before = out->scene_count;
    for (size_t i = 0; scene_at(i); i++) {
        if (strcmp(name, "all") != 0 && strcmp(name, scene_at(i)->name) != 0) continue;
        if (out->scene_count == MAX_LIST) return FAIL(why, "a list holds at most %d", MAX_LIST);
        out->scenes[out->scene_count++] = scene_at(i);
    }
    if (out->scene_count > before) return true;
    failure_set(why, STATUS_INPUT, "there is no scene '%s'; the scenes are", name);
    for (size_t i = 0; scene_at(i); i++) list_choice(why, i, scene_at(i)->name);
    return false;
}

bool value_scenes(const char *list, options *out, failure *why)
{
    return add_each(list, add_scenes, out, why);
}

static bool append(count_list *list, uint64_t count, failure *why)
{
    if (list->length == MAX_LIST) return FAIL(why, "a list holds at most %d", MAX_LIST);
    list->items[list->length++] = count;
    return true;
}

static bool add_range(uint64_t first, const char *end, options *out, failure *why)
{
    uint64_t last = NPR_MAX_ENTITIES;
    bool is_open = strcmp(end, "max") == 0;
    out->has_size_range = true;
    if (!is_open && !value_count(end, first, NPR_MAX_ENTITIES, &last, why)) return false;
    for (uint64_t step = 1; step < last; step = step % 3 ? step * 3 : step / 3 * 10)
        if (step > first && !append(&out->sizes, step, why)) return false;
    return is_open || last == first || append(&out->sizes, last, why);
}

static bool add_sizes(char *text, void *to, failure *why)
{
    options *out = to;
    /* Or 1,000,000 would be a list of 1, 0 and 0. */
    if (text[0] == '0' && isdigit((unsigned char)text[1]))
        return FAIL(why, "commas separate the sizes of a list: write a million as 1M or 1000000");
    char *dots = strstr(text, "..");
    if (dots) *dots = '\0';
    uint64_t size = 0;
    return value_count(text, 0, NPR_MAX_ENTITIES, &size, why) && append(&out->sizes, size, why) &&
           (!dots || add_range(size, dots + 2, out, why));
}

bool value_sizes(const char *list, options *out, failure *why)
{
    return add_each(list, add_sizes, out, why);
}

static bool add_cores(char *text, void *to, failure *why)
{
    enum { MOST_CORES = 1 << 16 };
    uint64_t cores = 0;
    if (strcmp(text, "all") != 0)
        return value_count(text, 1, MOST_CORES, &cores, why) && append(to, cores, why);
    for (cores = 1; cores <= MOST_CORES; cores *= 2)
        if (!append(to, cores, why)) return false;
    return true;
}

bool value_cores(const char *list, options *out, failure *why)
{
    return add_each(list, add_cores, &out->cores, why);
}

static bool add_thread_count(char *text, void *to, failure *why)
{
    options *out = to;
    count_list *list = &out->threads;
    uint64_t count = 0;
    const bool is_all = strcmp(text, "all") == 0;
    out->has_all_threads |= is_all;
    if (is_all)
        count = npr_host_cores();
    else if (!value_count(text, 1, NPR_MAX_THREADS, &count, why))
        return FAIL(why, "'%s' is not all, or a whole number from 1 to %d", text, NPR_MAX_THREADS);

    size_t place = 0;
    while (place < list->length && list->items[place] < count) place++;
    if (place < list->length && list->items[place] == count) return true;
    if (!append(list, count, why)) return false;
    for (size_t i = list->length - 1; i > place; i--) list->items[i] = list->items[i - 1];
    list->items[place] = count;
    return true;
}

bool value_threads(const char *list, options *out, failure *why)
{
    return add_each(list, add_thread_count, out, why);
}
