// A nearpairs context whose failures are exceptions.
#pragma once

#include <nearpairs_cl.h>

#include <functional>
#include <memory>
#include <string>

class Context
{
  public:
    static Context on_c_path(uint32_t threads = 1);
    static Context on_device(const std::string &device);
    static Context on_queue(cl_command_queue queue);

    npr_context *get() const;
    npr_device_info describe() const;
    void check(npr_status status) const;

  private:
    explicit Context(const std::function<npr_status(npr_context **)> &create);

    std::shared_ptr<npr_context> handle;
};

// A set and a search, reused from frame to frame.
class Finder
{
  public:
    explicit Finder(Context owner, npr_method method = NPR_METHOD_AUTO);

    npr_result find_pairs(const npr_shapes &shapes, npr_output output);
    npr_result answer(const npr_shapes &shapes, const npr_queries &queries);
    cl_mem device_pairs() const;

  private:
    npr_result update_and_run(const npr_shapes &shapes, const npr_request &request);

    Context context;
    npr_set *set = nullptr;
    npr_search *search = nullptr;
};
