/* A set, a search and their last result, and comparisons of that result with the oracle. */
#ifndef TESTS_FINDER_H
#define TESTS_FINDER_H

#include "pair_list.h"
#include "scene.h"

#include <check.h>

#define ANY_ORDER ((npr_request){.sorted = false})
#define SORTED ((npr_request){.sorted = true})

/* Fails with the library's message unless `call` returns `expected`. */
#define expect_status(context, call, expected)                                                     \
    do {                                                                                           \
        npr_status actual_ = (call);                                                               \
        ck_assert_msg(actual_ == (expected), "%s gave status %d, not %s: %.1500s", #call, actual_, \
                      #expected, npr_message(context));                                            \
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

/* With a context of its own, which the caller destroys. */
finder finder_with_tuning(const char *tuning);

/* A new set of the finder's context, which holds the scene. */
npr_set *finder_add_set(const finder *f, const scene *s, npr_set_options options);

/* Updates the set and submits a search of it. */
npr_status finder_submit(finder *f, const scene *s, npr_request request);

npr_status finder_wait(finder *f);

/* Both in one. */
npr_status finder_run(finder *f, const scene *s, npr_request request);

/* A request whose chunks are appended to `list`. */
npr_request chunks_to(pair_list *list, uint64_t capacity, bool sorted);

/* Fails, naming the first difference, unless `found` holds the oracle's pairs for the scene. With
 * `sorted`, they must be in its order too. */
void expect_pairs(const scene *s, const npr_pair *found, uint64_t count, bool sorted);

/* Runs a frame, which must give the oracle's pairs. */
void expect_frame(finder *f, const scene *s, npr_request request);

/* The same with a new set and search. Frees the scene. The result's `pairs` is NULL. */
npr_result expect_scene(scene s);

#endif
