/* nearpairs for C++17: classes that own the handles of nearpairs.h, which describes every call.
 *
 *     npr::Context context;
 *     npr::Set set(context);
 *     npr::Search search(context);
 *     npr::Shapes shapes;
 *     shapes.count = bodies.size();
 *     shapes.centres[0] = npr::view(bodies.data(), &Body::position);
 *     shapes.radii = npr::view(bodies.data(), &Body::radius);
 *     npr::Result result;
 *     if (set.update(shapes) != NPR_OK || search.run(set, result) != NPR_OK)
 *         puts(context.message());
 *     for (npr_pair pair : npr::pairs(result)) collide(bodies[pair.i], bodies[pair.j]);
 *
 * Errors are statuses, so it needs neither exceptions nor RTTI. An object that could not be made is
 * false, and its calls give its status(). Objects can be moved, and destroyed in any order: the
 * context closes with the last of them. get() gives the handle, for any call of the C API. */
#ifndef NEARPAIRS_HPP
#define NEARPAIRS_HPP

#include "nearpairs.h"

#include <cstddef>
#include <cstdint>
#include <memory>

namespace npr
{

/* A struct of the C API that starts zeroed, with its `size` set. */
template <class Struct> struct Sized : Struct {
    Sized() noexcept : Struct{}
    {
        this->size = sizeof(Struct);
    }
};

using ContextOptions = Sized<npr_context_options>;
using DeviceInfo = Sized<npr_device_info>;
using Features = Sized<npr_features>;
using SetOptions = Sized<npr_set_options>;
using Shapes = Sized<npr_shapes>;
using Entity = Sized<npr_entity>;
using Query = Sized<npr_query>;
using Queries = Sized<npr_queries>;
using Request = Sized<npr_request>;
using Result = Sized<npr_result>;

/* Values that are tightly packed, or `stride` bytes apart. */
inline npr_view view(const void *values, std::size_t stride = 0) noexcept
{
    return {values, stride, 0, nullptr};
}

/* One member of each element of an array. `elements` is null if there are none. */
template <class Element, class Member, class Base>
npr_view view(const Element *elements, Member Base::*member) noexcept
{
    return view(elements ? std::addressof(elements->*member) : nullptr, sizeof(Element));
}

/* An array of a result, which is valid for as long as that is. One that is not there is empty. */
template <class Value> class Span
{
  public:
    Span(const Value *values, std::uint64_t count) noexcept
        : begin_(values), end_(values ? values + count : values)
    {
    }
    // clang-format off
    const Value *begin() const noexcept { return begin_; }
    const Value *end() const noexcept { return end_; }
    std::size_t size() const noexcept { return static_cast<std::size_t>(end_ - begin_); }
    bool empty() const noexcept { return begin_ == end_; }
    const Value &operator[](std::size_t k) const noexcept { return begin_[k]; }
    // clang-format on

  private:
    const Value *begin_, *end_;
};

inline Span<npr_pair> pairs(const npr_result &result) noexcept
{
    return {result.pairs, result.count};
}

inline Span<npr_contact> began(const npr_result &result) noexcept
{
    return {result.began, result.began_count};
}

inline Span<npr_contact> ended(const npr_result &result) noexcept
{
    return {result.ended, result.ended_count};
}

/* The list of one row, or of one query. */
inline Span<std::uint32_t> neighbours(const npr_result &result, std::size_t row) noexcept
{
    if (!result.offsets || !result.neighbours) return {nullptr, 0};
    return {result.neighbours + result.offsets[row], result.offsets[row + 1] - result.offsets[row]};
}

/* Copies of a context are the same context. */
class Context
{
  public:
    explicit Context(const npr_context_options &options = ContextOptions())
    {
        npr_context *made = nullptr;
        status_ = npr_context_create(&options, &made);
        handle_.reset(made, npr_context_destroy);
    }
    /* Takes over a context, such as one that was made on the caller's queue or stream, with the
     * status that its creation gave. */
    Context(npr_context *made, npr_status created)
        : handle_(made, npr_context_destroy), status_(created)
    {
    }

    npr_context *get() const noexcept
    {
        return handle_.get();
    }
    [[nodiscard]] npr_status status() const noexcept
    {
        return handle_ || status_ != NPR_OK ? status_ : NPR_ERROR_ARGUMENT;
    }
    explicit operator bool() const noexcept
    {
        return status() == NPR_OK;
    }
    const char *message() const noexcept
    {
        return npr_message(get());
    }

    [[nodiscard]] npr_status describe(npr_device_info &info) const noexcept
    {
        return *this ? npr_context_describe(get(), &info) : status();
    }
    [[nodiscard]] npr_status prepare(const npr_features &features) noexcept
    {
        return *this ? npr_context_prepare(get(), &features) : status();
    }
    [[nodiscard]] npr_status find_pairs(const npr_shapes &shapes, npr_result &result,
                                        const npr_request &request = Request()) noexcept
    {
        return *this ? npr_find_pairs(get(), &shapes, &request, &result) : status();
    }
    void cancel() const noexcept
    {
        npr_context_cancel(get());
    }

  private:
    std::shared_ptr<npr_context> handle_;
    npr_status status_;
};

namespace detail
{

/* An object of a context, which it keeps open. */
template <class Object> class Owner
{
  public:
    Object *get() const noexcept
    {
        return handle_.get();
    }
    /* Of its creation, or NPR_ERROR_ARGUMENT once it has been moved from. */
    [[nodiscard]] npr_status status() const noexcept
    {
        return handle_ || status_ != NPR_OK ? status_ : NPR_ERROR_ARGUMENT;
    }
    explicit operator bool() const noexcept
    {
        return handle_ != nullptr;
    }

  protected:
    template <class Create>
    Owner(const Context &context, void (*destroy)(Object *), Create create) noexcept
        : handle_(nullptr, Deleter{context, destroy}), status_(context.status())
    {
        Object *made = nullptr;
        if (context) status_ = create(context.get(), &made);
        handle_.reset(made);
    }

    template <class Function, class... Arguments>
    npr_status call(Function function, Arguments... arguments) const noexcept
    {
        return handle_ ? function(get(), arguments...) : status();
    }

  private:
    /* A unique_ptr destroys its object before it lets go of its deleter, also when assigned to. */
    struct Deleter {
        Context context;
        void (*destroy)(Object *);
        void operator()(Object *object) const noexcept
        {
            destroy(object);
        }
    };
    std::unique_ptr<Object, Deleter> handle_;
    npr_status status_;
};

} // namespace detail

class Set : public detail::Owner<npr_set>
{
  public:
    explicit Set(const Context &context, const npr_set_options &options = SetOptions()) noexcept
        : Owner(context, npr_set_destroy, [&options](npr_context *open, npr_set **made) {
              return npr_set_create(open, &options, made);
          })
    {
    }

    [[nodiscard]] npr_status update(const npr_shapes &shapes) noexcept
    {
        return call(npr_set_update, &shapes);
    }
    [[nodiscard]] npr_status insert(const npr_entity &entity, std::uint32_t &row) noexcept
    {
        return call(npr_set_insert, &entity, &row);
    }
    [[nodiscard]] npr_status move(std::uint32_t row, const npr_entity &entity) noexcept
    {
        return call(npr_set_move, row, &entity);
    }
    [[nodiscard]] npr_status remove(std::uint32_t row) noexcept
    {
        return call(npr_set_remove, row);
    }
    [[nodiscard]] npr_status sleep(std::uint32_t row, bool asleep = true) noexcept
    {
        return call(npr_set_sleep, row, asleep);
    }
    [[nodiscard]] npr_status query(const npr_query &asked, npr_hit *hits, std::uint64_t capacity,
                                   std::uint64_t &count) const noexcept
    {
        count = 0;
        return call(npr_set_query, &asked, hits, capacity, &count);
    }
    [[nodiscard]] npr_status order(std::uint32_t *rows_in_order) noexcept
    {
        return call(npr_set_order, rows_in_order);
    }
    std::uint32_t rows() const noexcept
    {
        return npr_set_rows(get());
    }
};

class Search : public detail::Owner<npr_search>
{
  public:
    explicit Search(const Context &context) noexcept
        : Owner(context, npr_search_destroy, npr_search_create)
    {
    }

    [[nodiscard]] npr_status run(Set &set, npr_result &result,
                                 const npr_request &request = Request()) noexcept
    {
        return set ? call(npr_search_run, set.get(), &request, &result) : set.status();
    }
    [[nodiscard]] npr_status submit(Set &set, const npr_request &request = Request()) noexcept
    {
        return set ? call(npr_search_submit, set.get(), &request) : set.status();
    }
    [[nodiscard]] npr_status poll(npr_result &result) noexcept
    {
        return call(npr_search_poll, &result);
    }
    [[nodiscard]] npr_status wait(npr_result &result) noexcept
    {
        return call(npr_search_wait, &result);
    }
    [[nodiscard]] npr_status detach() noexcept
    {
        return call(npr_search_detach);
    }
};

/* For `request.history = history.get()`. */
class History : public detail::Owner<npr_history>
{
  public:
    explicit History(const Context &context) noexcept
        : Owner(context, npr_history_destroy, npr_history_create)
    {
    }
};

} // namespace npr

#endif
