#pragma once

#include "context.hpp"

#include <CL/opencl.hpp>

// A plain in-order queue on the device that nearpairs knows by this index or name.
inline cl::CommandQueue open_queue(const std::string &device)
{
    Context chooser = Context::on_device(device);
    cl::CommandQueue chosen(npr_cl_queue(chooser.get()), /*retainObject=*/true);
    return {chosen.getInfo<CL_QUEUE_CONTEXT>(), chosen.getInfo<CL_QUEUE_DEVICE>()};
}
