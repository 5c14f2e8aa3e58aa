# Turns the rows of host/programs.cmake into objects and embedded sources, and into the tables of
# host/runtime/built_programs.h.

file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*")

# Sets `result` to a C file in which the array `name` holds kernels/programs/`program`.cl.
function(embed_program result name program)
    set(embed "${PROJECT_SOURCE_DIR}/cmake/embed_program.cmake")
    add_custom_command(OUTPUT ${name}.c
        COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=${PROJECT_SOURCE_DIR}/kernels/programs/${program}.cl"
            ${ARGN} -DNAME=${name} -DOUTPUT=${name}.c -P "${embed}"
        DEPENDS ${kernel_sources} "${embed}" "${PROJECT_SOURCE_DIR}/cmake/hide_names.cmake" VERBATIM)
    set(${result} ${name}.c PARENT_SCOPE)
endfunction()

function(compile_host_program name program variant)
    math(EXPR dims "2 + (${variant} & 1)")
    math(EXPR boxes "${variant} >> 1 & 1")
    math(EXPR float64 "${variant} >> 2")
    add_library_part(${name} runtime/host/programs/${program}.c)
    target_compile_definitions(${name} PRIVATE
        DIMS=${dims} BOXES=${boxes} FLOAT64=${float64} PROGRAM=${name})
    # Vectors of doubles are wider than a register, and are only passed to functions that inline.
    target_compile_options(${name} PRIVATE ${ARGN}
        $<$<C_COMPILER_ID:GNU,Clang,AppleClang,IntelLLVM>:-Wno-psabi>)
endfunction()

set(device_profiles "")
if(NPR_WITH_OPENCL)
    set(device_profiles cpu gpu)
elseif(NPR_WITH_CUDA)
    set(device_profiles gpu)
endif()

# The bits of a kernel variant are those of KernelVariant, in host/base/shape_source.h.
set(kernel_variants 0 1 2 3 4 5 6 7)
if(NOT NPR_WITH_2D)
    list(REMOVE_ITEM kernel_variants 0 2 4 6)
endif()
if(NOT NPR_WITH_FLOAT64)
    list(REMOVE_ITEM kernel_variants 4 5 6 7)
endif()

# What add_program gathers: objects and sources for the library, and the parts of the tables.
set(gathered program_objects program_sources declarations device_sources host_programs left_out)
foreach(result IN LISTS gathered)
    set(${result} "")
endforeach()

# add_program(NAME [SHAPES none|spheres|boxes] [SCALAR] [GCC_O2] [OPTION NPR_WITH_...])
#
# The C path gets the program once for each kernel variant and instruction set, except as follows.
#   SHAPES  It never sees a shape, so one variant serves all. Or it sees only this kind.
#   SCALAR  It has one lane, so the portable code serves every instruction set.
#   GCC_O2  Its loops are vectors already, so GCC's -O3 would only make it slow to compile.
#   OPTION  With this one of cmake/features.cmake off, it is left out, and preparing it fails.
function(add_program program)
    cmake_parse_arguments(PARSE_ARGV 1 is "SCALAR;GCC_O2" "SHAPES;OPTION" "")
    string(TOUPPER PROGRAM_${program} kind)
    if(is_OPTION IN_LIST NPR_LEFT_OUT)
        set(entry "{\"${${is_OPTION}_DESCRIPTION}\", \"${is_OPTION}\"}")
        set(left_out "${left_out}    [${kind}] = ${entry},\n" PARENT_SCOPE)
        return()
    endif()

    foreach(profile IN LISTS device_profiles)
        set(name npr_${profile}_${program})
        embed_program(source ${name} ${profile}_${program})
        list(APPEND program_sources ${source})
        string(TOUPPER PROFILE_${profile} row)
        string(APPEND declarations "extern const unsigned char ${name}[];\n")
        string(APPEND device_sources "    [${row}][${kind}] = ${name},\n")
    endforeach()

    set(variants ${kernel_variants})
    if(is_SHAPES STREQUAL "none")
        set(variants 0)
    elseif(is_SHAPES STREQUAL "spheres")
        list(REMOVE_ITEM variants 2 3 6 7)
    elseif(is_SHAPES STREQUAL "boxes")
        list(REMOVE_ITEM variants 0 1 4 5)
    endif()
    set(level "")
    if(is_GCC_O2)
        set(level $<$<AND:$<C_COMPILER_ID:GNU>,$<CONFIG:Release>>:-O2>)
    endif()

    foreach(variant IN LISTS variants)
        foreach(simd IN LISTS instruction_sets)
            set(name npr_${simd}_${program}_${variant})
            set(options ${${simd}_options})
            if(is_SCALAR)
                set(options "")
                set(name npr_${program}_${variant})
            elseif(is_SHAPES STREQUAL "none")
                set(name npr_${simd}_${program})
            endif()
            if(NOT TARGET ${name})
                compile_host_program(${name} ${program} ${variant} ${options} ${level})
                list(APPEND program_objects $<TARGET_OBJECTS:${name}>)
                string(APPEND declarations "extern const HostProgram ${name};\n")
            endif()
            string(TOUPPER NPR_SIMD_${simd} row)
            string(APPEND host_programs "    [${row}][${kind}][${variant}] = &${name},\n")
        endforeach()
    endforeach()

    foreach(result IN LISTS gathered)
        set(${result} "${${result}}" PARENT_SCOPE)
    endforeach()
endfunction()
