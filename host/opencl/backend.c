/* OpenCL as a backend: each call is one chain of the profile's launches. */
#include "backend.h"

#include "buffers.h"
#include "core/system.h"
#include "profile.h"

const KernelProfile *npr_profile_of(const Engine *engine)
{
    return engine->tuning.profile == PROFILE_GPU ? &npr_gpu_profile : &npr_cpu_profile;
}

static Chain begin_chain(Engine *engine, Workspace *work, npr_stage stage)
{
    return (Chain){engine->device, &engine->tuning, work, stage};
}

static npr_status build(Engine *engine, Workspace *work, const Source *source)
{
    Chain chain = begin_chain(engine, work, NPR_STAGE_UPLOAD);
    DeviceInput input;
    npr_forget_times(chain.device, work);
    TRY(npr_build_program(engine, npr_profile_of(engine), source->form));
    TRY(npr_prepare_input(engine, &chain, source, &input));
    npr_profile_of(engine)->build(&chain, &input);
    (void)CALL(chain.device, clFlush, chain.device->queue);
    return npr_end_chain(engine);
}

static npr_status read_rows(Engine *engine, Workspace *work, uint32_t *rows)
{
    Chain chain = begin_chain(engine, work, NPR_STAGE_DOWNLOAD);
    npr_read(&chain, npr_profile_of(engine)->list_rows(&chain),
             work->layout.frame.count * sizeof *rows, rows);
    return npr_end_chain(engine);
}

static npr_status scan(Engine *engine, Workspace *work, Pass pass, const Buffer *pairs,
                       Tally *tally)
{
    Chain chain = begin_chain(engine, work, NPR_STAGE_SCAN);
    npr_profile_of(engine)->scan(&chain, pass, pairs);
    npr_read(&chain, &work->arrays[ARRAY_TALLY], sizeof *tally, tally);
    return npr_end_chain(engine);
}

static npr_status order(Engine *engine, Workspace *work, PairSort sort)
{
    Chain chain = begin_chain(engine, work, NPR_STAGE_ORDER);
    Passes each_word = npr_radix_passes(work->layout.frame.count - 1, &engine->tuning);
    for (uint32_t pass = 0; pass < 2 * each_word.count; pass++) {
        npr_profile_of(engine)->sort_pass(&chain, sort, pair_digit(each_word, pass));
        sort = (PairSort){sort.spare, sort.pairs, sort.counts, sort.count};
    }
    npr_wait(chain.device);
    return npr_end_chain(engine);
}

static npr_status download(Engine *engine, Workspace *work, const Buffer *pairs, uint32_t count,
                           npr_pair *to)
{
    Chain chain = begin_chain(engine, work, NPR_STAGE_DOWNLOAD);
    double start = npr_now_ms();
    npr_read(&chain, pairs, count * sizeof *to, to);
    work->stage_ms[NPR_STAGE_DOWNLOAD] += npr_now_ms() - start;
    return npr_end_chain(engine);
}

const Backend npr_opencl_backend = {
    npr_allocate_on_device, npr_release_on_device, build, read_rows, scan, order, download,
    npr_close_opencl};
