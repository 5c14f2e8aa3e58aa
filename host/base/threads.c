#define _DEFAULT_SOURCE

#include "threads.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static DWORD WINAPI enter(void *given)
{
    const Thread *thread = given;
    thread->run(thread->data);
    return 0;
}

bool npr_start_thread(Thread *thread)
{
    thread->handle = CreateThread(NULL, 0, enter, thread, 0, NULL);
    return thread->handle != NULL;
}

void npr_join_thread(Thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void npr_open_monitor(Monitor *monitor)
{
    InitializeSRWLock((SRWLOCK *)&monitor->lock);
    InitializeConditionVariable((CONDITION_VARIABLE *)&monitor->condition);
}

void npr_close_monitor(Monitor *monitor)
{
    (void)monitor;
}

void npr_sleep_until(Monitor *monitor, bool (*is_ready)(const void *data), const void *data)
{
    SRWLOCK *lock = (SRWLOCK *)&monitor->lock;
    AcquireSRWLockExclusive(lock);
    while (!is_ready(data))
        SleepConditionVariableSRW((CONDITION_VARIABLE *)&monitor->condition, lock, INFINITE, 0);
    ReleaseSRWLockExclusive(lock);
}

void npr_wake_all(Monitor *monitor)
{
    AcquireSRWLockExclusive((SRWLOCK *)&monitor->lock);
    ReleaseSRWLockExclusive((SRWLOCK *)&monitor->lock);
    WakeAllConditionVariable((CONDITION_VARIABLE *)&monitor->condition);
}

long npr_process_id(void)
{
    return (long)GetCurrentProcessId();
}

#else

#include <signal.h>
#include <unistd.h>

static void *enter(void *given)
{
    const Thread *thread = given;
    thread->run(thread->data);
    return NULL;
}

/* A new thread inherits the mask. */
bool npr_start_thread(Thread *thread)
{
    sigset_t all;
    sigset_t callers;
    sigfillset(&all);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE,
                          SIGILL}; /* Blocked, they skip a crash handler. */
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&all, faults[i]);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    const bool started = pthread_create(&thread->handle, NULL, enter, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return started;
}

void npr_join_thread(Thread *thread)
{
    pthread_join(thread->handle, NULL);
}

void npr_open_monitor(Monitor *monitor)
{
    pthread_mutex_init(&monitor->lock, NULL);
    pthread_cond_init(&monitor->condition, NULL);
}

void npr_close_monitor(Monitor *monitor)
{
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->lock);
}

void npr_sleep_until(Monitor *monitor, bool (*is_ready)(const void *data), const void *data)
{
    pthread_mutex_lock(&monitor->lock);
    while (!is_ready(data)) pthread_cond_wait(&monitor->condition, &monitor->lock);
    pthread_mutex_unlock(&monitor->lock);
}

/* Taking the lock waits out a sleeper that is between its test and its sleep. */
void npr_wake_all(Monitor *monitor)
{
    pthread_mutex_lock(&monitor->lock);
    pthread_mutex_unlock(&monitor->lock);
    pthread_cond_broadcast(&monitor->condition);
}

long npr_process_id(void)
{
    return getpid();
}

#endif
