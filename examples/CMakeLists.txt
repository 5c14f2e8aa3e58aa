# A copy of this folder also builds on its own, against an installed library:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.21)

if(NOT TARGET nearpairs::nearpairs)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build")
    project(nearpairs_examples LANGUAGES C)
    set(CMAKE_C_STANDARD 11)
    set(CMAKE_C_EXTENSIONS OFF)
    find_package(nearpairs 0.1 REQUIRED)
    if(TARGET nearpairs::mpi)
        find_package(MPI COMPONENTS C)
    endif()
endif()

# add_example(NAME [LIBRARY...] [SOURCES FILE...]). By default the source is NAME.c.
function(add_example name)
    cmake_parse_arguments(example "" "" SOURCES ${ARGN})
    if(NOT example_SOURCES)
        set(example_SOURCES ${name}.c)
    endif()
    add_executable(${name} ${example_SOURCES})
    target_link_libraries(${name} PRIVATE nearpairs::nearpairs ${example_UNPARSED_ARGUMENTS}
        $<$<BOOL:${UNIX}>:m>)
    target_compile_options(${name} PRIVATE ${NPR_WARNINGS})
endfunction()

add_example(bouncing)
add_example(dam_break SOURCES dam_break/on_cpu.c dam_break/experiment.c)
add_example(dem_friction)
add_example(turret)

find_package(Threads)
if(CMAKE_USE_PTHREADS_INIT)
    add_example(worker_thread Threads::Threads)
endif()

# By its full name, the loader needs no development package.
find_library(NPR_OPENCL_LOADER libOpenCL.so.1)
find_path(NPR_OPENCL_INCLUDE_DIR CL/cl.h)
if(NPR_OPENCL_LOADER AND NPR_OPENCL_INCLUDE_DIR)
    add_example(on_device "${NPR_OPENCL_LOADER}")

    # The text of kernels.cl, with physics.h in place of its include, as a C array.
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
        dam_break/kernels.cl dam_break/physics.h)
    file(READ dam_break/kernels.cl kernels)
    file(READ dam_break/physics.h physics)
    string(REPLACE "#include \"physics.h\"" "${physics}" kernels "${kernels}")
    string(HEX "${kernels}" bytes)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    file(CONFIGURE OUTPUT dam_break_kernels.c
        CONTENT "const unsigned char dam_break_kernels[] = {${bytes}0};\n")
    add_example(dam_break_on_device "${NPR_OPENCL_LOADER}"
        SOURCES dam_break/on_device.c dam_break/experiment.c dam_break_kernels.c)

    foreach(example IN ITEMS on_device dam_break_on_device)
        target_include_directories(${example} SYSTEM PRIVATE "${NPR_OPENCL_INCLUDE_DIR}")
        target_compile_definitions(${example} PRIVATE CL_TARGET_OPENCL_VERSION=120)
    endforeach()
endif()

# check_language takes seconds, so it only vets a compiler that is there. nvcc has no -fsanitize.
find_program(NPR_NVCC NAMES $ENV{CUDACXX} ${CMAKE_CUDA_COMPILER} nvcc)
if(NPR_NVCC AND NOT NPR_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    include(CheckLanguage)
    check_language(CUDA)
    if(CMAKE_CUDA_COMPILER)
        enable_language(CUDA)
        add_executable(on_cuda_stream on_cuda_stream.cu)
        target_link_libraries(on_cuda_stream PRIVATE nearpairs::nearpairs)
        set_target_properties(on_cuda_stream PROPERTIES COMPILE_OPTIONS "") # They are for C.
    endif()
endif()

if(TARGET nearpairs::mpi AND TARGET MPI::MPI_C)
    add_example(across_ranks nearpairs::mpi MPI::MPI_C)
endif()

add_subdirectory(bullet)
add_subdirectory(live)
