// Bullet's b3GpuGridBroadphase: one grid that wraps around, and 27 cells searched for each box.
#include "bullet_opencl.hpp"

#include <Bullet3OpenCL/BroadphaseCollision/b3GpuGridBroadphase.h>

#include <bit>
#include <cmath>

namespace
{

constexpr float LARGE_RATIO = 8;
constexpr float ROUNDING_MARGIN = 1.01F;
constexpr int FEWEST_CELLS = 4; // With fewer on an axis, a search wraps and meets a cell twice.

// The constructor fixes 128^3 cells of width 3, and ignores all but 256 boxes of a cell.
class FittedGrid : public b3GpuGridBroadphase
{
  public:
    FittedGrid(cl_context context, cl_device_id device, cl_command_queue queue,
               b3ParamsGridBroadphaseCL cells)
        : b3GpuGridBroadphase(context, device, queue)
    {
        m_paramsCPU = cells;
        m_paramsGPU.copyFromHostPointer(&m_paramsCPU, 1);
    }
};

// At least a cell for each box. The kernels wrap with a mask, so sides are powers of two.
b3ParamsGridBroadphaseCL cells_for(const Workload &boxes, float widest)
{
    auto root = unsigned(std::ceil(std::pow(boxes.count, 1.0 / boxes.dims)));
    int side = std::max(FEWEST_CELLS, int(std::bit_ceil(root)));
    float scale = 1 / (widest * ROUNDING_MARGIN);
    b3ParamsGridBroadphaseCL cells = {
        .m_invCellSize = {scale, scale, scale},
        .m_gridSize = {side, side, boxes.dims == 3 ? side : FEWEST_CELLS},
    };
    cells.setMaxBodiesPerCell(int(boxes.count));
    return cells;
}

class BulletGrid : public BulletOpenCL
{
  public:
    BulletGrid(const Workload &boxes, const std::string &device)
        : BulletOpenCL(boxes, device, LARGE_RATIO)
    {
        start<FittedGrid>(cells_for(boxes, widest_small_box()));
        broadphase->writeAabbsToGpu();
    }
};

} // namespace

std::unique_ptr<System> make_bullet_grid(const Workload &workload, const std::string &device)
{
    return std::make_unique<BulletGrid>(workload, device);
}
