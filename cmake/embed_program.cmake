# cmake -DPROGRAM=kernels/programs/gpu_grid.cl -DNAME=symbol -DOUTPUT=file.c -P embed_program.cmake
#
# Writes a device's program as a C array or, without NAME, as text. Each quoted include is replaced
# by its file, the first time that the file is met, with #line directives so that a compiler's log
# names the real place. CUDA has no compound literals, so each (Type){ becomes LITERAL(Type){, which
# the dialects define. With -DHIDE_FOR=opencl or cuda, its names are hidden: see hide_names.cmake.
# Each kernel begins with RETURN_IF_IDLE: see kernels/platform/kernel.h.

cmake_minimum_required(VERSION 3.21)

get_filename_component(root "${PROGRAM}/../.." ABSOLUTE)

function(expand path result)
    get_property(seen GLOBAL PROPERTY "seen ${path}")
    if(seen)
        set(${result} "" PARENT_SCOPE)
        return()
    endif()
    set_property(GLOBAL PROPERTY "seen ${path}" TRUE)
    file(RELATIVE_PATH name "${root}" "${path}")
    file(READ "${path}" rest)
    set(text "#line 1 \"${name}\"\n")
    set(line 1)
    while(rest MATCHES "#include \"([^\"]+)\"\n")
        set(directive "${CMAKE_MATCH_0}")
        get_filename_component(included "${path}/../${CMAKE_MATCH_1}" ABSOLUTE)
        string(FIND "${rest}" "${directive}" start)
        string(SUBSTRING "${rest}" 0 ${start} before)
        string(LENGTH "${before}${directive}" end)
        string(SUBSTRING "${rest}" ${end} -1 rest)
        string(REGEX REPLACE "[^\n]" "" breaks "${before}${directive}")
        string(LENGTH "${breaks}" lines)
        math(EXPR line "${line} + ${lines}")
        expand("${included}" inner)
        string(APPEND text "${before}${inner}#line ${line} \"${name}\"\n")
    endwhile()
    set(${result} "${text}${rest}" PARENT_SCOPE)
endfunction()

expand("${PROGRAM}" source)
string(REGEX REPLACE "\\(([A-Z][A-Za-z]*)\\){" "LITERAL(\\1){" source "${source}")
string(REGEX REPLACE "(\nKERNEL\\([^)]*\\)[ \n]*{)" "\\1 RETURN_IF_IDLE" source "${source}")
if(DEFINED HIDE_FOR)
    include("${CMAKE_CURRENT_LIST_DIR}/hide_names.cmake")
    hide_names(${HIDE_FOR} "${source}" source)
endif()
if(NOT DEFINED NAME)
    file(WRITE "${OUTPUT}" "${source}")
    return()
endif()
# A literal for each line. A compiler reads those many times faster than an array of numbers.
string(REGEX REPLACE "([\\\"?])" "\\\\\\1" source "${source}")
string(REPLACE "\n" "\\n\"\n\"" source "${source}")
file(WRITE "${OUTPUT}" "#ifdef __GNUC__
#pragma GCC diagnostic ignored \"-Woverlength-strings\"
#endif
const unsigned char ${NAME}[] =
\"${source}\";
")
