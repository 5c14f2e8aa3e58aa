// A uniform grid as the textbooks give it: cells as wide as the largest sphere, a counting sort
// that copies the spheres into the order of their cells, and half of each cell's stencil.
#include "system.hpp"

#include <array>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace
{

// Cells are this much wider than a diameter, so that rounding loses no pair.
constexpr double CELL_MARGIN = 1.001;
constexpr double MOST_CELLS_PER_SPHERE = 64;

template <int Dims> class TextbookGrid : public ListingSystem
{
  public:
    explicit TextbookGrid(const Workload &given)
        : workload(given), cells(given.count), sorted(given.count)
    {
    }

    void find_pairs() override
    {
        pairs.clear();
        fit_grid();
        sort_by_cell();
        const std::vector<size_t> later = later_neighbours();
        for (size_t cell = 0; cell + 1 < starts.size(); cell++)
            for (uint32_t a = starts[cell]; a < starts[cell + 1]; a++) {
                test(sorted[a], a + 1, starts[cell + 1]);
                for (size_t step : later)
                    test(sorted[a], starts[cell + step], starts[cell + step + 1]);
            }
    }

  private:
    struct Sphere {
        float centre[Dims], radius;
        uint32_t row;
    };

    // A border of empty cells spares the search its bounds checks.
    void fit_grid()
    {
        std::array<float, Dims + 1> high;
        high.fill(-INFINITY);
        low.fill(INFINITY);
        for (uint32_t row = 0; row < workload.count; row++)
            for (int k = 0; k <= Dims; k++) {
                low[k] = std::min(low[k], values_of(row)[k]);
                high[k] = std::max(high[k], values_of(row)[k]);
            }
        cells_per_unit = 1 / (2 * high[Dims] * CELL_MARGIN);
        double count = 1;
        for (int axis = 0; axis < Dims; axis++) {
            strides[axis] = size_t(count);
            count *= std::floor((double(high[axis]) - low[axis]) * cells_per_unit) + 3;
            if (count > MOST_CELLS_PER_SPHERE * workload.count)
                throw std::runtime_error(workload.name + " is too sparse for a uniform grid");
        }
        starts.assign(size_t(count) + 1, 0);
    }

    void sort_by_cell()
    {
        for (uint32_t row = 0; row < workload.count; row++) {
            size_t cell = 0;
            for (int axis = 0; axis < Dims; axis++) {
                double from_low = double(values_of(row)[axis]) - low[axis];
                cell += (1 + int64_t(from_low * cells_per_unit)) * strides[axis];
            }
            cells[row] = cell;
            starts[cell]++;
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (uint32_t row = 0; row < workload.count; row++) {
            Sphere &sphere = sorted[--starts[cells[row]]];
            std::copy_n(values_of(row), Dims, sphere.centre);
            sphere.radius = values_of(row)[Dims];
            sphere.row = row;
        }
    }

    // From a cell to each adjacent one with a higher number: 13 steps, or 4 in 2D.
    std::vector<size_t> later_neighbours() const
    {
        std::vector<size_t> steps;
        for (int axis = 0; axis < Dims; axis++) {
            for (size_t k = 0, count = steps.size(); k < count; k++)
                steps.insert(steps.end(), {strides[axis] - steps[k], strides[axis] + steps[k]});
            steps.push_back(strides[axis]);
        }
        return steps;
    }

    void test(const Sphere sphere, uint32_t begin, uint32_t end)
    {
        for (uint32_t b = begin; b < end; b++) {
            float distance_squared = 0, reach = sphere.radius + sorted[b].radius;
            for (int axis = 0; axis < Dims; axis++) {
                float gap = sphere.centre[axis] - sorted[b].centre[axis];
                distance_squared += gap * gap;
            }
            if (distance_squared <= reach * reach) report(sphere.row, sorted[b].row);
        }
    }

    const float *values_of(size_t row) const
    {
        return &workload.rows[row * (Dims + 1)];
    }

    const Workload &workload;
    std::array<float, Dims + 1> low;
    std::array<size_t, Dims> strides;
    double cells_per_unit = 0;
    std::vector<size_t> cells;    // Of each row.
    std::vector<uint32_t> starts; // Of each cell, in `sorted`.
    std::vector<Sphere> sorted;
};

} // namespace

std::unique_ptr<System> make_textbook_grid(const Workload &workload, const std::string &)
{
    if (workload.dims == 2) return std::make_unique<TextbookGrid<2>>(workload);
    return std::make_unique<TextbookGrid<3>>(workload);
}
