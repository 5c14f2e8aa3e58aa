// What Bullet's OpenCL broad phases share: boxes in as proxies, and pairs left on the device.
#pragma once

#include "queue.hpp"
#include "system.hpp"

#include <Bullet3OpenCL/BroadphaseCollision/b3GpuBroadphaseInterface.h>

class BulletOpenCL : public System
{
  public:
    void find_pairs() override;
    Digest digest() override;

  protected:
    // A box more than `large_ratio` times as wide as the median becomes a "large proxy", which
    // Bullet keeps out of its index and tests against every small one.
    BulletOpenCL(const Workload &boxes, const std::string &device, float large_ratio);

    // Makes the broad phase and gives it the boxes, which the caller then uploads.
    template <class Broadphase, class... Settings> void start(Settings... settings)
    {
        broadphase =
            std::make_unique<Broadphase>(queue.getInfo<CL_QUEUE_CONTEXT>()(),
                                         queue.getInfo<CL_QUEUE_DEVICE>()(), queue(), settings...);
        create_proxies();
    }

    float widest_small_box() const;

    const Workload &workload;
    cl::CommandQueue queue;
    std::unique_ptr<b3GpuBroadphaseInterface> broadphase;
    std::vector<uint32_t> small_rows;
    std::vector<uint32_t> large_rows;

  private:
    void create_proxies();
    void add_pairs_of_large_boxes(Digest &found) const;
};
