/* The current configuration's engine, with its kernels built, and words in its buffers. */
#ifndef TESTS_RIG_H
#define TESTS_RIG_H

#include "pipeline/profile.h"
#include "runtime/memory.h"

typedef struct {
    Engine *engine;
    Chain chain;
} Rig;

void rig_open(Rig *rig);

/* A new buffer that holds a copy of the words. */
Buffer rig_put(Rig *rig, const uint32_t *words, size_t count);

/* Reads the whole buffer, and releases it. */
void rig_take(Rig *rig, Buffer *buffer, uint32_t *words);

#endif
