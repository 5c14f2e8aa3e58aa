# What the library has. host/runtime/left_out.h refuses the rest at run time.

option(NPR_MINIMAL "Leave out each part of the library that is not asked for by name" OFF)

# Settles NPR_WITH_`name` as on or off, and lists it in NPR_LEFT_OUT if it is off. The cache keeps
# AUTO, so that a change of NPR_MINIMAL also takes effect in an existing build.
set(NPR_LEFT_OUT "")
macro(add_feature name description)
    set(NPR_WITH_${name} AUTO CACHE STRING "ON, OFF or AUTO, which follows NPR_MINIMAL: ${description}")
    set(NPR_WITH_${name}_DESCRIPTION "${description}")
    if(NOT NPR_WITH_${name} OR (NPR_MINIMAL AND NPR_WITH_${name} STREQUAL "AUTO"))
        set(NPR_WITH_${name} OFF)
        list(APPEND NPR_LEFT_OUT NPR_WITH_${name})
    endif()
endmacro()

add_feature(FLOAT64 "shapes in float64")
add_feature(2D "shapes in two dimensions")
add_feature(OPENCL "the OpenCL backend")
add_feature(CUDA "the CUDA backend")
add_feature(QUERIES "range, nearest, ray and frustum queries")
add_feature(NEIGHBOURHOODS "max_neighbours, reductions and NPR_OUTPUT_NEIGHBOURS")
add_feature(GHOSTS "all periodic images, a cell for each group, and cutoffs by type")
add_feature(SWEPT "displacements, times, and two sets that differ in kind or margin")
add_feature(PORTABLE "the portable variant, beside the vector ones")

set(NPR_VECTOR_VARIANTS AUTO CACHE STRING
    "The C path's variants on x86-64. AUTO is avx2;avx512, or avx2 with NPR_MINIMAL")
if(NPR_VECTOR_VARIANTS STREQUAL "AUTO" AND NPR_MINIMAL)
    set(NPR_VECTOR_VARIANTS avx2)
elseif(NPR_VECTOR_VARIANTS STREQUAL "AUTO")
    set(NPR_VECTOR_VARIANTS avx2 avx512)
elseif(NOT "${NPR_VECTOR_VARIANTS}" MATCHES "^(avx2;?|avx512;?)*$")
    message(FATAL_ERROR "NPR_VECTOR_VARIANTS takes avx2 and avx512, not ${NPR_VECTOR_VARIANTS}")
endif()
