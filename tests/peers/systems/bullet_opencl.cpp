#include "bullet_opencl.hpp"

#include "bullet_box.hpp"

#include <Bullet3Geometry/b3AabbUtil.h>
#include <Bullet3OpenCL/Initialize/b3OpenCLUtils.h>

#include <climits>

namespace
{

// Room past the right answer, so that surplus pairs are seen.
constexpr uint64_t SPARE_PAIRS = 1024;

void start_bullet()
{
    // It announces every kernel, and warns that it has no cache. Errors are still printed.
    auto discard = [](const char *) {};
    b3SetCustomPrintfFunc(discard);
    b3SetCustomWarningMessageFunc(discard);
    b3OpenCLUtils::setCachePath("/dev/null"); // Or it leaves cache/ in the working folder.
    b3OpenCLUtils::getNumPlatforms();         // This is where Bullet loads OpenCL.
}

b3Vector3 vector_of(const float (&point)[3])
{
    return b3MakeVector3(point[0], point[1], point[2]);
}

float width_of(const Workload &boxes, uint32_t index)
{
    const float *min = boxes.row(index);
    const float *max = min + boxes.dims;
    float width = 0;
    for (uint32_t axis = 0; axis < boxes.dims; axis++)
        width = std::max(width, max[axis] - min[axis]);
    return width;
}

float median_width(const Workload &boxes)
{
    std::vector<float> widths(boxes.count);
    for (uint32_t row = 0; row < boxes.count; row++) widths[row] = width_of(boxes, row);
    auto middle = widths.begin() + boxes.count / 2;
    std::ranges::nth_element(widths, middle);
    return *middle;
}

bool overlap(const BulletBox &a, const BulletBox &b)
{
    return b3TestAabbAgainstAabb2(vector_of(a.min), vector_of(a.max), vector_of(b.min),
                                  vector_of(b.max));
}

} // namespace

BulletOpenCL::BulletOpenCL(const Workload &boxes, const std::string &device, float large_ratio)
    : workload(boxes), queue(open_queue(device))
{
    if (workload.expected.count > INT_MAX - SPARE_PAIRS)
        throw std::length_error("Bullet counts its pairs in an int");
    start_bullet();
    float large_width = large_ratio * median_width(workload);
    for (uint32_t row = 0; row < workload.count; row++)
        (width_of(workload, row) > large_width ? large_rows : small_rows).push_back(row);
}

float BulletOpenCL::widest_small_box() const
{
    float widest = 0;
    for (uint32_t row : small_rows) widest = std::max(widest, width_of(workload, row));
    return widest;
}

void BulletOpenCL::create_proxies()
{
    for (uint32_t row : small_rows) {
        BulletBox box(workload, row);
        broadphase->createProxy(vector_of(box.min), vector_of(box.max), int(row), 0, 0);
    }
    for (uint32_t row : large_rows) {
        BulletBox box(workload, row);
        broadphase->createLargeProxy(vector_of(box.min), vector_of(box.max), int(row), 0, 0);
    }
}

void BulletOpenCL::find_pairs()
{
    broadphase->calculateOverlappingPairs(int(workload.expected.count + SPARE_PAIRS));
    queue.finish();
}

Digest BulletOpenCL::digest()
{
    b3AlignedObjectArray<b3Int4> pairs;
    broadphase->getOverlappingPairsGPU().copyToHost(pairs);
    Digest found;
    for (int k = 0; k < pairs.size(); k++) found.add(pairs[k].x, pairs[k].y);
    add_pairs_of_large_boxes(found);
    return found;
}

// By design Bullet never pairs two large proxies. It gets those few pairs for free.
void BulletOpenCL::add_pairs_of_large_boxes(Digest &found) const
{
    for (uint32_t a : large_rows)
        for (uint32_t b : large_rows)
            if (a < b && overlap({workload, a}, {workload, b})) found.add(a, b);
}
