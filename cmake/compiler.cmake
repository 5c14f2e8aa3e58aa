# Language and compiler settings for every target of this project, and for none of a parent's.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

set(NPR_WARNINGS "")
if(MSVC)
    add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
elseif(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
    set(NPR_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes
        -Wundef -Wvla -Wwrite-strings)
    if(NOT CMAKE_C_COMPILER_ID STREQUAL "GNU")
        # An omitted member is meant to be zero, and & between conditions is meant to avoid a branch.
        list(APPEND NPR_WARNINGS -Wno-missing-field-initializers -Wno-bitwise-instead-of-logical)
    endif()
    if(NPR_WERROR)
        list(APPEND NPR_WARNINGS -Werror)
    endif()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/arithmetic.cmake")

set(NPR_SYSTEM_LIBRARIES ${CMAKE_DL_LIBS})
if(NOT WIN32)
    list(PREPEND NPR_SYSTEM_LIBRARIES m pthread)
endif()

if(NPR_SANITIZE)
    add_compile_options(-fsanitize=${NPR_SANITIZE} -fno-sanitize-recover=all
        -fno-omit-frame-pointer -g)
    add_link_options(-fsanitize=${NPR_SANITIZE})
endif()
