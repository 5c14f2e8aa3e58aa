// Bullet's b3GpuParallelLinearBvhBroadphase: a radix tree over 30-bit Morton codes.
#include "bullet_opencl.hpp"

#include <Bullet3OpenCL/BroadphaseCollision/b3GpuParallelLinearBvhBroadphase.h>

#include <cfloat>

namespace
{

constexpr float LARGE_RATIO = 1000;
constexpr size_t WORK_GROUP = 64;

class BulletLbvh : public BulletOpenCL
{
  public:
    BulletLbvh(const Workload &boxes, const std::string &device)
        : BulletOpenCL(boxes, device, LARGE_RATIO)
    {
        start<b3GpuParallelLinearBvhBroadphase>();
        fill_last_work_group();
        broadphase->writeAabbsToGpu();
    }

  private:
    // The kernel findDistanceFromRoot returns before a barrier, which crashes pocl, unless the
    // internal nodes fill whole work-groups. An inside-out box meets nothing and widens no bound.
    void fill_last_work_group()
    {
        b3Vector3 far = b3MakeVector3(FLT_MAX, FLT_MAX, FLT_MAX);
        int id = int(workload.count);
        for (size_t nodes = small_rows.size() - 1; nodes % WORK_GROUP != 0; nodes++)
            broadphase->createProxy(far, -far, id++, 0, 0);
    }
};

} // namespace

std::unique_ptr<System> make_bullet_lbvh(const Workload &workload, const std::string &device)
{
    return std::make_unique<BulletLbvh>(workload, device);
}
