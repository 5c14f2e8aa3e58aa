/* Game logic, one call at a time: targets appear and advance, and a turret at the origin finds the
 * nearest, shoots along the line to it, and removes what it hits. It fails unless the targets fall
 * in the order of their distances. */
#include <nearpairs.h>

#include <stdio.h>
#include <stdlib.h>

enum { TARGETS = 12 };

/* Rows are given out in order and never shift, so they index this array. */
static npr_entity targets[TARGETS];
static bool has_fallen[TARGETS];

/* They stand on four sides in turn, each nearer than the last. */
static npr_status spawn(npr_set *set, int k)
{
    npr_entity target = {.size = sizeof target, .radius = 1};
    target.centre[k % 2] = (k % 4 < 2 ? 1 : -1) * (100 - 5 * k);
    uint32_t row;
    npr_status status = npr_set_insert(set, &target, &row);
    if (status == NPR_OK) targets[row] = target;
    return status;
}

static npr_status advance(npr_set *set, uint32_t row)
{
    for (int axis = 0; axis < 3; axis++) targets[row].centre[axis] *= 0.95;
    return npr_set_move(set, row, &targets[row]);
}

/* `*count` is zero if there was nothing to hit. */
static npr_status shoot(npr_set *set, npr_hit *hit, uint64_t *count)
{
    const npr_query nearest = {.size = sizeof nearest, .kind = NPR_QUERY_NEAREST, .k = 1};
    npr_status status = npr_set_query(set, &nearest, hit, 1, count);
    if (status != NPR_OK || *count == 0) return status;

    npr_query shot = {.size = sizeof shot, .kind = NPR_QUERY_FIRST_HIT};
    for (int axis = 0; axis < 3; axis++)
        shot.direction[axis] = targets[hit->row].centre[axis] / hit->distance;
    return npr_set_query(set, &shot, hit, 1, count);
}

static npr_status play(npr_set *set, int *fallen_in_order)
{
    npr_status status = NPR_OK;
    for (int k = 0; k < TARGETS && status == NPR_OK; k++) status = spawn(set, k);
    for (int turn = 0; status == NPR_OK; turn++) {
        npr_hit hit;
        uint64_t count;
        status = shoot(set, &hit, &count);
        if (status != NPR_OK || count == 0) break;
        printf("turn %d: target %u falls at %.1f\n", turn, (unsigned)hit.row, hit.distance);
        *fallen_in_order += (int)hit.row == TARGETS - 1 - turn;
        has_fallen[hit.row] = true;
        status = npr_set_remove(set, hit.row);
        for (uint32_t row = 0; row < TARGETS && status == NPR_OK; row++)
            if (!has_fallen[row]) status = advance(set, row);
    }
    return status;
}

int main(void)
{
    const npr_context_options options = {.size = sizeof options, .backend = NPR_BACKEND_CPU};
    npr_context *context;
    npr_set *set;
    int fallen_in_order = 0;
    npr_status status = npr_context_create(&options, &context);
    if (status == NPR_OK) status = npr_set_create(context, NULL, &set);
    if (status == NPR_OK) status = play(set, &fallen_in_order);
    if (status != NPR_OK) fprintf(stderr, "%s\n", npr_message(context));
    npr_context_destroy(context);
    return status == NPR_OK && fallen_in_order == TARGETS ? EXIT_SUCCESS : EXIT_FAILURE;
}
