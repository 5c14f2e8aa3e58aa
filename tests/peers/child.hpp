// Runs work in a child process, so that a crash or a hang ends nothing else.
//
// The parent must never call OpenCL: a child that is forked after that hangs.
#pragma once

#include <sys/mman.h>

#include <functional>
#include <memory>
#include <type_traits>

enum class Ending { finished, failed, crashed, out_of_time };

// Whatever the child prints goes to standard error, as does the exception that makes it fail.
Ending run_in_child(unsigned seconds, const std::function<void()> &work);

// A value that the parent can read after a child has written it, however the child ended.
template <class Value> std::shared_ptr<Value> shared_with_children()
{
    static_assert(std::is_trivially_copyable_v<Value>);
    void *memory =
        mmap(nullptr, sizeof(Value), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    return {new (memory) Value{}, [](Value *value) { munmap(value, sizeof(Value)); }};
}
