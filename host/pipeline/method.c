/* A grid wastes tests only on boxes that are far from cubes. For boxes that the host can read, all
 * pairs of a small sample tell how many tests each method would make. A grid that is chosen in
 * error, or unseen, is caught by its audit: see fallback.h. */
#include "method.h"

#include "base/lattice.h"
#include "base/numbers.h"

#include <math.h>

#define LEAST_SAMPLE 16
#define MOST_SAMPLE 512
#define LEAST_EVIDENCE 6 /* Sampled pairs. Fewer could be chance. */
#define LEAF_CROWD 25    /* The entities in the space that a leaf's centres spread over. */
#define FARTHEST 0x1p500 /* Stands in for infinity, so that sides and distances are numbers. */

/* In the time of one of a grid's tests. They were fitted on the C path with AVX-512, to cubes,
 * plates and rods in 2D and 3D, of 1,000 to 1M boxes. No GPU has checked them. */
typedef struct {
    double per_entity, per_test;
} Cost;

static const Cost COSTS[] = {
    [NPR_METHOD_GRID] = {120, 1}, [NPR_METHOD_SWEEP] = {170, 1.8}, [NPR_METHOD_TREE] = {350, 4.7}};

/* In 2D, the third axis is all zeros. */
typedef struct {
    uint32_t count;
    double weight; /* Turns a number of its pairs into pairs for each entity of the whole. */
    double low[3][MOST_SAMPLE], high[3][MOST_SAMPLE];
    double size[MOST_SAMPLE];                            /* The longest side. */
    float key[3][MOST_SAMPLE], last_key[3][MOST_SAMPLE]; /* The two ends, as a sweep sees them. */
    uint32_t group[MOST_SAMPLE];
    double x_cell;    /* The least length of a grid's cells in x, as a share of their width. */
    double aspect[3]; /* The most that a box's side on each axis is of its size. */
} BoxSample;

static double finite_number_at(const Column *column, size_t row, KernelVariant variant)
{
    const double number = number_at(column, row, variant);
    return fabs(number) > FARTHEST ? copysign(FARTHEST, number) : number;
}

/* A sweep orders float64 shapes by floats too, so it cannot part those that round to the same. */
static float sweep_key(double number)
{
    return fabs(number) < FLT_MIN ? 0 : (float)fmax(fmin(number, FLT_MAX), -FLT_MAX);
}

static void draw_sample(const Source *source, BoxSample *sample)
{
    const uint32_t dims = dims_of(source->variant);
    const bool boxes = is_boxes(source->variant);
    sample->count = (uint32_t)smaller(larger((uint64_t)sqrt(source->count) / 2, LEAST_SAMPLE),
                                      smaller(source->count, MOST_SAMPLE));
    sample->weight = source->count / ((double)sample->count * (sample->count - 1));
    sample->x_cell = pow(3, dims) / source->count; /* Its table spans 3 widths on every axis. */
    double periods[3];
    for (int axis = 0; axis < 3; axis++)
        periods[axis] =
            npr_is_skewed(&source->space) ? 0 : npr_width_of(&source->space, source->variant, axis);
    sample->aspect[0] = sample->aspect[1] = sample->aspect[2] = 0;
    for (uint32_t k = 0; k < sample->count; k++) {
        const size_t row = draw_below(k, source->count);
        const Column *groups = &source->labels[LABEL_GROUP];
        sample->group[k] =
            groups->first ? *(const uint32_t *)(groups->first + row * groups->stride) : 0;
        sample->size[k] = sample->low[2][k] = sample->high[2][k] = 0;
        for (uint32_t axis = 0; axis < dims; axis++) {
            const double anchor = finite_number_at(&source->columns[axis], row, source->variant);
            const double other =
                finite_number_at(&source->columns[dims + (boxes ? axis : 0)], row, source->variant);
            const double offset = periods[axis] ? periods[axis] * floor(anchor / periods[axis]) : 0;
            sample->low[axis][k] = (boxes ? anchor : anchor - other) - offset;
            sample->high[axis][k] = (boxes ? other : anchor + other) - offset;
            sample->size[k] = fmax(sample->high[axis][k] - sample->low[axis][k], sample->size[k]);
        }
        for (uint32_t axis = 0; axis < 3; axis++) {
            sample->key[axis][k] = sweep_key(sample->low[axis][k]);
            sample->last_key[axis][k] = sweep_key(sample->high[axis][k]);
            const double side = sample->high[axis][k] - sample->low[axis][k];
            sample->aspect[axis] = fmax(side / sample->size[k], sample->aspect[axis]);
        }
    }
}

/* Of the sample's pairs. A pair's size is the larger box's, and its span on an axis is that size
 * times the axis's aspect. Only a sweep meets the pairs of different groups. */
typedef struct {
    uint32_t overlapping, overlapping_on[3];
    uint32_t close;      /* With corners no more than its span apart on any axis. */
    uint32_t in_stencil; /* A grid's: thin in x, and as wide as the size in y and z. */
} Counts;

/* Boxes count as overlapping across a gap of `growth` times their span. */
static Counts count_pairs(const BoxSample *sample, double growth)
{
    Counts counts = {0};
    for (uint32_t a = 0; a < sample->count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            const double size =
                sample->size[a] > sample->size[b] ? sample->size[a] : sample->size[b];
            bool overlaps = sample->group[a] == sample->group[b];
            bool is_close = overlaps;
            bool in_stencil = overlaps;
            for (uint32_t axis = 0; axis < 3; axis++) {
                const double *low = sample->low[axis];
                const double *high = sample->high[axis];
                const double apart = fabs(low[a] - low[b]);
                const double side = (high[a] - low[a] + high[b] - low[b]) / 2;
                const double span = sample->aspect[axis] * size;
                const bool on_axis =
                    (low[a] <= high[b] + growth * span) & (low[b] <= high[a] + growth * span);
                counts.overlapping_on[axis] += (sample->key[axis][a] <= sample->last_key[axis][b]) &
                                               (sample->key[axis][b] <= sample->last_key[axis][a]);
                overlaps &= on_axis;
                is_close &= apart <= span;
                in_stencil &= axis ? 2 * apart <= side + span + size
                                   : on_axis | (2 * apart <= sample->x_cell * size);
            }
            counts.overlapping += overlaps;
            counts.close += is_close;
            counts.in_stencil += in_stencil;
        }
    }
    return counts;
}

static double cost_of(npr_method method, const BoxSample *sample, uint32_t tests)
{
    return COSTS[method].per_entity + COSTS[method].per_test * sample->weight * tests;
}

/* A query tests every leaf that it meets, so boxes act as if grown by the side of a leaf. */
static uint32_t tests_by_bvh(const BoxSample *sample, Counts counts, uint32_t dims)
{
    const double within_a_size = 2 * sample->weight * (counts.close + 1) / (1U << dims);
    return count_pairs(sample, pow(LEAF_CROWD / within_a_size, 1.0 / dims) / 2).overlapping;
}

/* Outlined, so that only a set that needs the sample has it on its stack. */
OUTLINED Method choose_by_sample(const Source *source, bool is_auto, Profile profile)
{
    const Method best = {NPR_METHOD_GRID, 0};
    const uint32_t dims = dims_of(source->variant);
    BoxSample sample;
    draw_sample(source, &sample);
    const Counts counts = count_pairs(&sample, 0);
    Method sweep = {NPR_METHOD_SWEEP, 0};
    for (uint32_t axis = 1; axis < dims; axis++) {
        if (counts.overlapping_on[axis] < counts.overlapping_on[sweep.axis]) sweep.axis = axis;
    }
    if (!is_auto) return sweep;
    if (counts.in_stencil < LEAST_EVIDENCE) return best;

    const double by_grid = cost_of(NPR_METHOD_GRID, &sample, counts.in_stencil);
    const double by_sweep = cost_of(NPR_METHOD_SWEEP, &sample, counts.overlapping_on[sweep.axis]);
    const double least_by_bvh = cost_of(NPR_METHOD_TREE, &sample, counts.overlapping);
    /* In a skewed cell it would run along a normal, which the sample says nothing of. */
    const bool may_sweep = profile == PROFILE_C_PATH && !npr_is_skewed(&source->space);
    if (may_sweep && by_sweep < fmin(by_grid, least_by_bvh)) return sweep;
    if (by_grid <= least_by_bvh) return best;
    /* The model of the BVH's tests is too pessimistic where boxes of very different shapes mix. */
    const double waste = counts.in_stencil - (double)BEARABLE_TESTS_PER_PAIR * counts.overlapping;
    const bool bvh_wins =
        sample.weight * waste > BEARABLE_TESTS_EACH ||
        cost_of(NPR_METHOD_TREE, &sample, tests_by_bvh(&sample, counts, dims)) < by_grid;
    return bvh_wins ? (Method){NPR_METHOD_TREE, 0} : best;
}

Method npr_choose_method(const Source *source, npr_method asked, Profile profile)
{
    const bool is_auto = asked == NPR_METHOD_AUTO;
    const Method best = {is_auto ? NPR_METHOD_GRID : asked, 0};
    const bool needs_sample = asked == NPR_METHOD_SWEEP || (is_auto && is_boxes(source->variant));
    if (!needs_sample || source->on_device || source->count < 2) return best;
    return choose_by_sample(source, is_auto, profile);
}
