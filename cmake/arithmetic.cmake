# The overlap rule, in the library and in the tests' oracle, needs IEEE 754 arithmetic as written:
# nothing reordered, fused or assumed to be finite. These options follow those of a parent project,
# and undo them. With any other compiler, host/base/arithmetic.c has the last word.

include(CheckCCompilerFlag)

set(exact "")
set(inline_roots "")
if(MSVC)
    set(exact /fp:precise)
    if(CMAKE_C_COMPILER_ID MATCHES "Clang|IntelLLVM")
        list(APPEND exact /clang:-ffp-contract=off)
    elseif(MSVC_VERSION LESS 1930)
        message(FATAL_ERROR "nearpairs needs Visual Studio 2022, as earlier ones fuse arithmetic")
    endif()
elseif(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
    set(exact -fno-fast-math -ffp-contract=off)
    set(inline_roots -fno-math-errno) # Only after -fno-fast-math, which undoes it.
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
        # Link-time inlining could put the library's arithmetic under its caller's options.
        list(APPEND exact -fno-lto)
        if(NOT PROJECT_IS_TOP_LEVEL) # Clang's tools, which read a build's commands, lack this one.
            list(APPEND exact -fno-single-precision-constant)
        endif()
    else()
        # Clang warns of each option that is undone, under a name that depends on its version.
        list(APPEND exact -Wno-unknown-warning-option -Wno-overriding-option -Wno-overriding-t-option)
    endif()
    if(CMAKE_C_COMPILER_ID STREQUAL "IntelLLVM")
        list(PREPEND exact -fp-model=precise)
    endif()
    check_c_compiler_flag("-msse2 -mfpmath=sse" NPR_HAS_SSE_MATH)
    if(NPR_HAS_SSE_MATH) # The x87 unit keeps more bits than the type has.
        list(APPEND exact -msse2 -mfpmath=sse)
    endif()

    # Linked with fast math, a shared library makes every program that loads it flush subnormals.
    # Only a later level undoes -Ofast.
    add_link_options("SHELL:-fno-fast-math -fno-unsafe-math-optimizations -O2")
endif()
add_compile_options(${exact})

# The libraries get them once more, as one group, since CMake drops an option that a parent has
# already given, and puts those from a parent's link_libraries() after a directory's.
list(JOIN exact " " exact)
set(NPR_EXACT_ARITHMETIC "SHELL:${exact} ${inline_roots}")
