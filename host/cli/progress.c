#include "progress.h"

#include "report.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static const double QUIET_MS = 500;
static const struct timespec TICK = {.tv_nsec = 250000000};

static pthread_once_t once = PTHREAD_ONCE_INIT;
static bool has_thread;
static double began_ms;

/* The lock guards the two variables after it, and the drawing. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char text[68]; /* With the time it fits in 80 columns, as a wrapped line cannot be erased. */
static bool is_drawn;

static void *redraw_for_ever(void *unused)
{
    for (;;) {
        nanosleep(&TICK, NULL);
        pthread_mutex_lock(&lock);
        const double ms = now_ms() - began_ms;
        if (*text && ms >= QUIET_MS) {
            fprintf(stderr, ERASE_LINE "%s (%.0f s)", text, ms / 1000);
            is_drawn = true;
        }
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

static void start_thread(void)
{
    pthread_t thread;
    began_ms = now_ms();
    has_thread = isatty(STDERR_FILENO) && pthread_create(&thread, NULL, redraw_for_ever, NULL) == 0;
    if (has_thread) pthread_detach(thread);
}

void progress_show(const char *format, ...)
{
    pthread_once(&once, start_thread);
    if (!has_thread) return;
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&lock);
    vsnprintf(text, sizeof text, format, arguments);
    pthread_mutex_unlock(&lock);
    va_end(arguments);
}

void progress_clear(void)
{
    pthread_mutex_lock(&lock);
    if (is_drawn) fputs(ERASE_LINE, stderr);
    is_drawn = false;
    *text = '\0';
    pthread_mutex_unlock(&lock);
}
