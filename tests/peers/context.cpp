#include "context.hpp"

#include <stdexcept>

Context::Context(const std::function<npr_status(npr_context **)> &create)
{
    npr_context *created = nullptr;
    npr_status status = create(&created);
    handle.reset(created, npr_context_destroy);
    check(status);
}

Context Context::on_c_path(uint32_t threads)
{
    npr_context_options options = {
        .size = sizeof options, .backend = NPR_BACKEND_CPU, .threads = threads};
    return Context(std::bind_front(npr_context_create, &options));
}

Context Context::on_device(const std::string &device)
{
    npr_context_options options = {.size = sizeof options, .device = device.c_str()};
    return Context(std::bind_front(npr_context_create, &options));
}

Context Context::on_queue(cl_command_queue queue)
{
    return Context(std::bind_front(npr_cl_context_create, queue, nullptr));
}

npr_context *Context::get() const
{
    return handle.get();
}

npr_device_info Context::describe() const
{
    npr_device_info info = {.size = sizeof info};
    check(npr_context_describe(get(), &info));
    return info;
}

void Context::check(npr_status status) const
{
    if (status != NPR_OK) throw std::runtime_error(npr_message(get()));
}

Finder::Finder(Context owner, npr_method method) : context(std::move(owner))
{
    npr_set_options options = {.size = sizeof options, .method = method};
    context.check(npr_set_create(context.get(), &options, &set));
    context.check(npr_search_create(context.get(), &search));
}

npr_result Finder::find_pairs(const npr_shapes &shapes, npr_output output)
{
    return update_and_run(shapes, {.size = sizeof(npr_request), .output = output});
}

npr_result Finder::answer(const npr_shapes &shapes, const npr_queries &queries)
{
    return update_and_run(shapes, {.size = sizeof(npr_request), .queries = &queries});
}

npr_result Finder::update_and_run(const npr_shapes &shapes, const npr_request &request)
{
    npr_result result = {.size = sizeof result};
    context.check(npr_set_update(set, &shapes));
    context.check(npr_search_run(search, set, &request, &result));
    return result;
}

cl_mem Finder::device_pairs() const
{
    npr_cl_output output = {.size = sizeof output};
    context.check(npr_cl_search_output(search, &output));
    return output.pairs;
}
