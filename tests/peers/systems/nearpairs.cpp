// nearpairs with its default options, except that a set for queries is a tree.
#include "queue.hpp"
#include "system.hpp"

namespace
{

class HostToHost : public System
{
  public:
    HostToHost(const Workload &workload, Context context)
        : finder(std::move(context)), shapes(workload.view())
    {
    }

    void find_pairs() override
    {
        result = finder.find_pairs(shapes, NPR_OUTPUT_GROW);
    }

    Digest digest() override
    {
        return digest_of(result.pairs, result.count);
    }

  private:
    Finder finder;
    npr_shapes shapes;
    npr_result result = {};
};

class ResidentBoxes : public System
{
  public:
    ResidentBoxes(const Workload &workload, const std::string &device)
        : queue(open_queue(device)), finder(Context::on_queue(queue())),
          rows(queue, workload.rows.begin(), workload.rows.end(), /*readOnly=*/true),
          shapes(workload.view())
    {
        for (npr_view *corner : {shapes.min, shapes.max}) {
            corner->data = nullptr;
            corner->buffer = rows();
        }
    }

    void find_pairs() override
    {
        count = finder.find_pairs(shapes, NPR_OUTPUT_DEVICE).count;
        queue.finish();
    }

    Digest digest() override
    {
        if (count == 0) return {};
        std::vector<npr_pair> pairs(count);
        cl::Buffer found(finder.device_pairs(), /*retainObject=*/true);
        queue.enqueueReadBuffer(found, CL_TRUE, 0, count * sizeof(npr_pair), pairs.data());
        return digest_of(pairs.data(), count);
    }

  private:
    cl::CommandQueue queue;
    Finder finder;
    cl::Buffer rows;
    npr_shapes shapes;
    uint64_t count = 0;
};

class Queries : public System
{
  public:
    explicit Queries(const Workload &workload)
        : finder(Context::on_c_path(), NPR_METHOD_TREE), shapes(workload.view()),
          queries(workload.query_view())
    {
    }

    void find_pairs() override
    {
        result = finder.answer(shapes, queries);
    }

    Digest digest() override
    {
        return digest_of_lists(result, queries.count);
    }

  private:
    Finder finder;
    npr_shapes shapes;
    npr_queries queries;
    npr_result result = {};
};

} // namespace

std::unique_ptr<System> make_nearpairs_queries(const Workload &workload, const std::string &)
{
    return std::make_unique<Queries>(workload);
}

std::unique_ptr<System> make_nearpairs_c_path(const Workload &workload, const std::string &)
{
    return std::make_unique<HostToHost>(workload, Context::on_c_path());
}

std::unique_ptr<System> make_nearpairs_all_cores(const Workload &workload, const std::string &)
{
    return std::make_unique<HostToHost>(workload, Context::on_c_path(npr_host_cores()));
}

std::unique_ptr<System> make_nearpairs_opencl(const Workload &workload, const std::string &device)
{
    return std::make_unique<HostToHost>(workload, Context::on_device(device));
}

std::unique_ptr<System> make_nearpairs_resident(const Workload &workload, const std::string &device)
{
    return std::make_unique<ResidentBoxes>(workload, device);
}
