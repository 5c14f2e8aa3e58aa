# Gives every name in a device's source a prefix, so that none can meet a name or a macro of the
# program that it is put into. Only the language's own names and the public ones stay. So a header
# of kernels/programs/iterator.cl that calls another built-in function needs it listed here.

set(public_names "npr_[a-z_]*" "NPR_[A-Z_]*" row position separation squared_distance shift)
set(c_names
    bool break char const continue do double else enum false float for if inline int long return
    short size_t sizeof sqrt static struct true typedef union unsigned void volatile while
    define defined elif endif error ifdef ifndef include pragma undef uint2 x y z w)
set(opencl_names
    uchar uint ulong float4 double4 as_float as_uint clz popcount rsqrt barrier restrict
    "atomic_[a-z]*" get_group_id get_local_id get_num_groups always_inline noinline unused
    "CLK_[A-Z_]*" DBL_MAX DBL_MIN FLT_MAX FLT_MIN INFINITY NAN UINT_MAX
    OPENCL EXTENSION FP_CONTRACT OFF cl_khr_fp64 enable)
set(cuda_names
    alignas operator static_cast template typename "atomic[A-Z][A-Za-z]*" blockIdx gridDim threadIdx
    make_uint2 sqrtf)

# `language` is opencl or cuda.
function(hide_names language text result)
    set(prefix npr_hidden_)
    set(word "A-Za-z0-9_")
    string(REGEX REPLACE "/\\*[^*]*\\*+([^*/][^*]*\\*+)*/" "" text "${text}")
    string(REGEX REPLACE "(#line|//)[^\n]*\n" "\n" text "${text}")
    string(REGEX REPLACE "([^${word}])([A-Za-z])" "\\1${prefix}\\2" text "${text}")
    foreach(name IN LISTS public_names c_names ${language}_names)
        string(REGEX REPLACE "${prefix}(${name}[^${word}])" "\\1" text "${text}")
    endforeach()
    # The fractions of hexadecimal numbers, and strings, are no names.
    string(REGEX REPLACE "(0x1\\.)${prefix}" "\\1" text "${text}")
    string(REGEX MATCHALL "\"[^\"\n]*\"" strings "${text}")
    foreach(hidden IN LISTS strings)
        string(REPLACE "${prefix}" "" plain "${hidden}")
        string(REPLACE "${hidden}" "${plain}" text "${text}")
    endforeach()
    # The compiler's log then counts the caller's lines from their own beginning.
    set(${result} "#line 1 \"nearpairs\"\n${text}#line 1 \"source\"\n" PARENT_SCOPE)
endfunction()
