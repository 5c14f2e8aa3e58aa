/* A kernel profile: its program, and the launches that make up each stage. */
#ifndef NPR_PROFILE_H
#define NPR_PROFILE_H

#include "device.h"

/* The arguments of INPUT_PARAMETERS, in kernels/input.cl. */
typedef struct {
    cl_mem buffers[MAX_COMPONENTS];
    cl_ulong8 offsets, strides;
} DeviceInput;

#define INPUT_BUFFER(input, c)                                                                     \
    {                                                                                              \
        sizeof(cl_mem), &(input)->buffers[c]                                                       \
    }
#define INPUT(input)                                                                               \
    INPUT_BUFFER(input, 0), INPUT_BUFFER(input, 1), INPUT_BUFFER(input, 2),                        \
        INPUT_BUFFER(input, 3), INPUT_BUFFER(input, 4), INPUT_BUFFER(input, 5),                    \
        VALUE((input)->offsets), VALUE((input)->strides)

typedef struct {
    const unsigned char *source;
    const char *const *kernel_names; /* By the profile's own numbering; ends with NULL. */
    void (*build)(Chain *chain, const DeviceInput *input);
    /* The array that then holds the sorted rows. */
    const Buffer *(*list_rows)(Chain *chain);
    void (*scan)(Chain *chain, Pass pass, const Buffer *pairs);
    /* One stable radix pass over two-word items. */
    void (*sort_pass)(Chain *chain, PairSort sort, Digit digit);
} KernelProfile;

extern const KernelProfile npr_gpu_profile, npr_cpu_profile;

const KernelProfile *npr_profile_of(const Engine *engine);

/* Builds the form's program, unless it is there. */
npr_status npr_build_program(Engine *engine, const KernelProfile *profile, Form form);
void npr_release_program(Device *device, Program *program);

/* Brings shapes from the host to the workspace, or checks those that are on the device. */
npr_status npr_prepare_input(Engine *engine, Chain *chain, const Source *source,
                             DeviceInput *input);

#endif
