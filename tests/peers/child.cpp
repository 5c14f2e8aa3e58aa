#include "child.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

namespace
{

[[noreturn]] void be_child(unsigned seconds, const std::function<void()> &work)
{
    const rlimit no_core_file = {};
    setrlimit(RLIMIT_CORE, &no_core_file);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    alarm(seconds);
    int status = EXIT_SUCCESS;
    try {
        work();
    } catch (const std::exception &error) {
        fmt::print(stderr, "{}\n", error.what());
        status = EXIT_FAILURE;
    }
    fflush(stdout);
    _exit(status);
}

} // namespace

Ending run_in_child(unsigned seconds, const std::function<void()> &work)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) be_child(seconds, work);

    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        throw std::system_error(errno, std::generic_category(), "cannot run a child process");
    if (WIFSIGNALED(status))
        return WTERMSIG(status) == SIGALRM ? Ending::out_of_time : Ending::crashed;
    return WEXITSTATUS(status) == EXIT_SUCCESS ? Ending::finished : Ending::failed;
}
