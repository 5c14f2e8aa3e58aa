/* A grid wastes tests only on boxes that are far from cubes. For boxes that the host can read, all
 * pairs of a small sample tell how many tests each method would make. */
#include "method.h"

#include "numbers.h"

#include <math.h>

#define LEAST_SAMPLE 32
#define MOST_SAMPLE 512
#define LEAST_EVIDENCE 6 /* Sampled pairs. Fewer could be chance. */

/* For each entity, in the time of one test. */
#define GRID_COST 100.0
#define SWEEP_COST 200.0
#define TREE_COST 600.0
#define TREE_TESTS_PER_PAIR 6.0

typedef struct {
    uint32_t count;
    double low[3][MOST_SAMPLE], high[3][MOST_SAMPLE], size[MOST_SAMPLE];
} Sample;

static void draw_sample(const Source *source, Sample *sample)
{
    const uint32_t dims = dims_of(source->form);
    sample->count = (uint32_t)smaller(larger((uint64_t)sqrt(source->count), LEAST_SAMPLE),
                                      smaller(source->count, MOST_SAMPLE));
    for (uint32_t k = 0; k < sample->count; k++) {
        const size_t row = ((uint64_t)scramble((k + 1) * GOLDEN) * source->count) >> 32;
        sample->size[k] = 0;
        for (uint32_t axis = 0; axis < dims; axis++) {
            const bool boxes = is_boxes(source->form);
            const double anchor = number_at(&source->columns[axis], row, source->form);
            const double other =
                number_at(&source->columns[dims + (boxes ? axis : 0)], row, source->form);
            sample->low[axis][k] = boxes ? anchor : anchor - other;
            sample->high[axis][k] = boxes ? other : anchor + other;
            sample->size[k] = fmax(sample->high[axis][k] - sample->low[axis][k], sample->size[k]);
        }
    }
}

/* Of the sample's pairs. */
typedef struct {
    uint32_t overlapping, overlapping_on[3];
    uint32_t in_cell_reach; /* Apart by no more than the longer one's longest side, on any axis. */
} Counts;

static Counts count_pairs(const Sample *sample, uint32_t dims)
{
    Counts counts = {0};
    for (uint32_t a = 0; a < sample->count; a++) {
        for (uint32_t b = 0; b < a; b++) {
            const double size =
                sample->size[a] > sample->size[b] ? sample->size[a] : sample->size[b];
            bool overlaps = true;
            bool is_far = false;
            for (uint32_t axis = 0; axis < dims; axis++) {
                const double *low = sample->low[axis];
                const double *high = sample->high[axis];
                const bool on_axis = (low[a] <= high[b]) & (low[b] <= high[a]);
                counts.overlapping_on[axis] += on_axis;
                overlaps &= on_axis;
                is_far |= fabs(low[a] - low[b]) > size;
            }
            counts.overlapping += overlaps;
            counts.in_cell_reach += !is_far;
        }
    }
    return counts;
}

Method npr_choose_method(const Source *source, npr_method asked, Profile profile)
{
    const bool is_open = asked == NPR_METHOD_AUTO;
    const Method settled = {is_open ? NPR_METHOD_GRID : asked, 0};
    const bool needs_sample = asked == NPR_METHOD_SWEEP || (is_open && is_boxes(source->form));
    if (!needs_sample || source->on_device || source->count < 2) return settled;
    const uint32_t dims = dims_of(source->form);
    Sample sample;
    draw_sample(source, &sample);
    const Counts counts = count_pairs(&sample, dims);
    Method sweep = {NPR_METHOD_SWEEP, 0};
    for (uint32_t axis = 1; axis < dims; axis++) {
        if (counts.overlapping_on[axis] < counts.overlapping_on[sweep.axis]) sweep.axis = axis;
    }
    if (!is_open) return sweep;
    if (counts.in_cell_reach - counts.overlapping < LEAST_EVIDENCE) return settled;

    /* From the sample's pairs to the pairs of one entity. A window is 1.5 times the reach in y and
     * z. */
    const double scale = source->count / ((double)sample.count * (sample.count - 1));
    const double by_grid = GRID_COST + scale * counts.in_cell_reach * (dims == 3 ? 2.25 : 1.5);
    const double by_tree = TREE_COST + scale * counts.overlapping * TREE_TESTS_PER_PAIR;
    const double by_sweep = SWEEP_COST + scale * counts.overlapping_on[sweep.axis];
    if (profile == PROFILE_C_PATH && by_sweep < fmin(by_grid, by_tree)) return sweep;
    return by_tree < by_grid ? (Method){NPR_METHOD_TREE, 0} : settled;
}
