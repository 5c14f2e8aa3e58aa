/* What the stand-in for the driver shares with a compiled module. It is both C and C++, and needs
 * no other header. */
#ifndef TESTS_MACHINE_H
#define TESTS_MACHINE_H

enum { WARP_LANES = 32, MOST_PARAMETERS = 64 };

typedef struct {
    unsigned x;
} Coordinates;

typedef struct {
    unsigned values[WARP_LANES];
    unsigned ballot; /* The lanes whose value is not zero. */
} WarpValues;

/* A module exports a pointer named `machine`, which the driver sets. */
typedef struct {
    Coordinates thread, block, grid;
    void (*sync_block)(void);
    /* Waits until each lane of the warp has given its value. */
    const WarpValues *(*sync_warp)(unsigned value);
} Machine;

/* A module exports one for each kernel, as kernel_NAME. */
typedef struct {
    void (*run_thread)(void *const *arguments);
    char *shared_begin, *shared_end;
    unsigned parameter_bytes[MOST_PARAMETERS + 1]; /* Ends with a zero. */
} Kernel;

/* What stands for a CUBIN or PTX: its target, such as sm_90, and the path of a shared object. */
#define IMAGE_FORMAT "%s_%d %s"

#endif
