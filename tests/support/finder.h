/* A set, a search and their last result, and comparisons of that result with the oracle. */
#ifndef TESTS_FINDER_H
#define TESTS_FINDER_H

#include "pair_list.h"
#include "results.h"
#include "scene.h"

#include <check.h>
#include <string.h>

#define ANY_ORDER ((npr_request){.sorted = false})
#define SORTED ((npr_request){.sorted = true})
#define WITH_SHIFTS ((npr_request){.shifts = true})

/* Fails with the library's message unless `call` returns `expected`. */
#define expect_status(context, call, expected)                                                     \
    do {                                                                                           \
        npr_status actual_ = (call);                                                               \
        ck_assert_msg(actual_ == (expected), "%s gave status %d, not %s: %.1500s", #call, actual_, \
                      #expected, npr_message(context));                                            \
    } while (0)

/* Likewise, and the message must hold `words`. */
#define expect_error(context, call, expected, words)                                               \
    do {                                                                                           \
        expect_status(context, call, expected);                                                    \
        ck_assert_msg(strstr(npr_message(context), words), "no '%s' in: %.1500s", words,           \
                      npr_message(context));                                                       \
    } while (0)

typedef struct finder {
    npr_context *context;
    npr_set *set;
    npr_search *search;
    npr_result result;
} finder;

/* On the shared context, with default options. */
finder finder_open(void);

/* Here and in finder_run, the struct's `size` is filled in. */
finder finder_open_on(npr_context *context, npr_set_options options);

void finder_close(finder *f);

finder finder_with_margin(double margin);

finder finder_with_method(npr_method method);

/* With a context of its own, which the caller destroys. */
finder finder_with_tuning(const char *tuning);

/* Likewise. */
finder finder_with_limit(uint64_t memory_limit, npr_set_options options);

void finder_update(const finder *f, npr_set *set, const scene *s);

/* A new set of the finder's context, which holds the scene. */
npr_set *finder_add_set(const finder *f, const scene *s, npr_set_options options);

/* Updates the set and submits a search of it. */
npr_status finder_submit(finder *f, const scene *s, npr_request request);

npr_status finder_wait(finder *f);

/* Both in one. */
npr_status finder_run(finder *f, const scene *s, npr_request request);

/* Sorted full lists with shifts and, for spheres, distances. */
npr_request everything_about(const scene *s);

bool ignore_chunk(void *user, const npr_chunk *chunk);

/* A request whose chunks are appended to `list`. */
npr_request chunks_to(pair_list *list, uint64_t capacity, bool sorted);

/* Runs a frame, which must pass expect_result. For chunks, it supplies the callback. */
void expect_frame(finder *f, const scene *s, npr_request request);

/* The same for pairs, of which at least one must cross a face of the periodic cell. */
void expect_frame_across_faces(finder *f, const scene *s, npr_request request);

/* Runs a frame, which must fail because of this entity. */
void expect_invalid(finder *f, const scene *s, uint32_t row, npr_invalid_reason reason);

/* expect_frame with a new set and search, whose result is returned without its `pairs`. The tree
 * and the sweep must agree, where they are quick to try. Frees the scene. */
npr_result expect_scene(scene s);

#endif
