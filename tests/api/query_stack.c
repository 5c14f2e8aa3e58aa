/* The stack that a single query uses, measured on a thread whose stack is first filled with a
 * pattern. The promise is for an optimised build, so no other runs this. Nor does Windows, whose
 * threads cannot be given a stack. */
#define _POSIX_C_SOURCE 200809L
#include "suites.h"

#include <pthread.h>

enum { PROMISED_BYTES = 16 * 1024, STACK_BYTES = 1 << 17, PATTERN = 0xA5, COUNT = 300 };

typedef struct {
    npr_set *set;
    const npr_query *query;
    npr_hit hits[COUNT];
    npr_status status;
    uintptr_t top; /* Of the stack, as the call begins. */
} call;

static void *make_call(void *given)
{
    call *c = given;
    uint64_t count = 0;
    c->top = (uintptr_t)&count;
    c->status = npr_set_query(c->set, c->query, c->hits, COUNT, &count);
    return NULL;
}

static size_t stack_used_by(npr_set *set, const npr_query *asked)
{
    static _Alignas(4096) unsigned char stack[STACK_BYTES];
    call c = {.set = set, .query = asked};
    pthread_attr_t attributes;
    pthread_t thread;
    memset(stack, PATTERN, sizeof stack);
    ck_assert(!pthread_attr_init(&attributes) &&
              !pthread_attr_setstack(&attributes, stack, sizeof stack) &&
              !pthread_create(&thread, &attributes, make_call, &c) && !pthread_join(thread, NULL));
    pthread_attr_destroy(&attributes);
    ck_assert_int_eq(c.status, NPR_OK);
    const unsigned char *deepest = stack;
    while (*deepest == PATTERN) deepest++;
    return c.top - (uintptr_t)deepest;
}

static double hit_at_once(void *user, uint32_t row, double t, double limit)
{
    (void)user, (void)row, (void)limit;
    return t;
}

/* Of a set that was never updated, and of every kind of query: the first after an update, which
 * builds a BVH, and those after edits, which build the forest. */
static size_t most_stack_used(const scene *s)
{
    finder empty = finder_open();
    size_t most =
        stack_used_by(empty.set, &(npr_query){.size = sizeof(npr_query), .kind = NPR_QUERY_BOX});
    finder_close(&empty);
    editor e = editor_open(finder_open(), s, COUNT, COUNT);
    rng random = {1};
    for (int kind = FIRST_KIND; kind <= LAST_KIND && scene_takes(s, kind); kind++) {
        for (uint32_t k = 0; k < 6; k++) {
            batch b = k ? random_batch(&random, s, kind, 1) : plain_batch(s, kind, 1, 1);
            packed_query packed;
            batch_pack_one(&b, s, 0, &packed);
            if (kind == NPR_QUERY_FIRST_HIT && k % 2) packed.single.narrow_phase = hit_at_once;
            const size_t used = stack_used_by(e.finder.set, &packed.single);
            most = used > most ? used : most;
            expect_status(e.finder.context, editor_move(&e, k, entity_of(s, k + kind)), NPR_OK);
            batch_free(&b);
        }
    }
    editor_close(&e);
    return most;
}

START_TEST(a_single_query_uses_under_16_kb)
{
    scene skewed = scene_in_world(_i, COUNT, 1), plain = scene_in_plain_world(_i, COUNT);
    most_stack_used(&skewed); /* The dynamic linker takes stack too, at a function's first call. */
    const size_t most[2] = {most_stack_used(&skewed), most_stack_used(&plain)};
    ck_assert_uint_lt(most[most[1] > most[0]], PROMISED_BYTES);
    scene_free(&skewed);
    scene_free(&plain);
}
END_TEST

Suite *query_stack_suite(void)
{
    Suite *suite = suite_create("query_stack");
#if defined(NDEBUG) && !defined(SANITIZED) && !defined(_WIN32)
    const bool can_measure = true;
#else
    const bool can_measure = false;
#endif
    if (can_measure && !on_a_device())
        add_for_worlds(add_group(suite, "small"), a_single_query_uses_under_16_kb, ALL_VARIANTS);
    return suite;
}
