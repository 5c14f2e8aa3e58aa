# Every program of kernels, and what is built of it. cmake/add_program.cmake explains the columns.
# A program NAME is PROGRAM_NAME of runtime/runtime.h. Its sources are kernels/programs/cpu_NAME.cl
# and gpu_NAME.cl for devices, and runtime/host/programs/NAME.c for the C path.

add_program(common          SHAPES none)
add_program(grid)
add_program(rows            SCALAR)
add_program(bvh             GCC_O2)
add_program(neighbourhoods  GCC_O2 OPTION NPR_WITH_NEIGHBOURHOODS)
add_program(ghosts          SCALAR OPTION NPR_WITH_GHOSTS)
add_program(swept           SHAPES boxes GCC_O2 OPTION NPR_WITH_SWEPT)
