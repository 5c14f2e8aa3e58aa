#include "rig.h"

#include "api/objects.h"
#include "configuration.h"

#include <check.h>

static void expect_ok(const Rig *rig, npr_status status)
{
    ck_assert_msg(status == NPR_OK, "%.1500s", rig->engine->message.text);
}

void rig_open(Rig *rig)
{
    Engine *engine = &shared_context()->engine;
    *rig = (Rig){engine, {.engine = engine, .variant = VARIANT_3D}};
    expect_ok(rig, prepare(&rig->chain, PROGRAM_COMMON));
}

Buffer rig_put(Rig *rig, const uint32_t *words, size_t count)
{
    Buffer buffer = {0};
    expect_ok(rig, npr_buffer_resize(rig->engine, &buffer, count * sizeof *words, MEMORY_WORKING));
    rig->engine->runtime->write(&rig->chain, &buffer, 0, buffer.bytes, words);
    rig->engine->runtime->drain(rig->engine);
    return buffer;
}

void rig_take(Rig *rig, Buffer *buffer, uint32_t *words)
{
    rig->engine->runtime->read(&rig->chain, buffer, 0, buffer->bytes, words);
    expect_ok(rig, end_chain(&rig->chain));
    rig->engine->runtime->drain(rig->engine);
    npr_buffer_release(rig->engine, buffer);
}
