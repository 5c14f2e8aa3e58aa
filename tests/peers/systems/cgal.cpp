// CGAL's box_self_intersection_d: a streamed segment tree that ends in sweeps.
#include "system.hpp"

#include <CGAL/box_intersection_d.h>

namespace
{

// The size at which it turns to sweeping. The default of 10 takes up to three times as long.
constexpr std::ptrdiff_t CUTOFF = 3000;

// CGAL's BoxIntersectionBox_d concept, in fewer bytes than its own Box_with_info_d.
template <int Dims> struct Box {
    using NT = float;
    using ID = uint32_t;

    float corners[2 * Dims];
    uint32_t row;

    static int dimension()
    {
        return Dims;
    }
    float min_coord(int axis) const
    {
        return corners[axis];
    }
    float max_coord(int axis) const
    {
        return corners[Dims + axis];
    }
    uint32_t id() const
    {
        return row;
    }
};

template <int Dims> class Cgal : public ListingSystem
{
  public:
    explicit Cgal(const Workload &workload) : boxes(workload.count)
    {
        for (uint32_t row = 0; row < workload.count; row++) {
            std::copy_n(workload.row(row), 2 * Dims, boxes[row].corners);
            boxes[row].row = row;
        }
    }

    void find_pairs() override
    {
        pairs.clear();
        reordered = boxes;
        auto on_pair = [this](const Box<Dims> &a, const Box<Dims> &b) { report(a.row, b.row); };
        CGAL::box_self_intersection_d(reordered.begin(), reordered.end(), on_pair, CUTOFF);
    }

  private:
    std::vector<Box<Dims>> boxes;
    std::vector<Box<Dims>> reordered; // CGAL sorts its input, and every frame must start shuffled.
};

} // namespace

std::unique_ptr<System> make_cgal(const Workload &workload, const std::string &)
{
    if (workload.dims == 2) return std::make_unique<Cgal<2>>(workload);
    return std::make_unique<Cgal<3>>(workload);
}
