#include "rig.h"

#include "configuration.h"
#include "api/objects.h"

#include <check.h>

static void expect_ok(const Rig *rig, npr_status status)
{
    ck_assert_msg(status == NPR_OK, "%.1500s", rig->engine->message);
}

void rig_open(Rig *rig)
{
    Engine *engine = &shared_context()->engine;
    *rig = (Rig){.engine = engine, .work.layout.form = FORM_3D};
    if (!on_opencl()) return;
    rig->chain = (Chain){engine->device, &engine->tuning, FORM_3D, .work = &rig->work};
    expect_ok(rig, npr_build_program(engine, PROGRAM_INDEX, FORM_3D));
}

Buffer rig_put(Rig *rig, const uint32_t *words, size_t count)
{
    Buffer buffer = {0};
    expect_ok(rig, npr_buffer_resize(rig->engine, &buffer, count * sizeof *words, MEMORY_WORKING));
    if (on_opencl())
        npr_write(&rig->chain, &buffer, 0, buffer.bytes, words);
    else
        memcpy(buffer.host, words, buffer.bytes);
    rig->engine->backend->drain(rig->engine);
    return buffer;
}

void rig_take(Rig *rig, Buffer *buffer, uint32_t *words)
{
    expect_ok(rig, rig->engine->backend->read(rig->engine, NULL, buffer, 0, buffer->bytes, words));
    rig->engine->backend->drain(rig->engine);
    npr_buffer_release(rig->engine, buffer);
}
