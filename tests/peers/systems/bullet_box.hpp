// Bullet has only 3D boxes, so a rectangle gets a thickness of one.
#pragma once

#include "workload.hpp"

#include <algorithm>

struct BulletBox {
    float min[3] = {0, 0, -0.5F};
    float max[3] = {0, 0, 0.5F};

    BulletBox(const Workload &workload, size_t index)
    {
        std::copy_n(workload.row(index), workload.dims, min);
        std::copy_n(workload.row(index) + workload.dims, workload.dims, max);
    }
};
