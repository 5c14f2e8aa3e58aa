# Language and compiler settings for every target of this project, and for none of a parent's.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

set(NPR_WARNINGS "")
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    set(NPR_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes
        -Wundef -Wvla -Wwrite-strings)
    if(NPR_WERROR)
        list(APPEND NPR_WARNINGS -Werror)
    endif()
    # The overlap rule, in the library and in the tests' oracle, never fuses a multiply and an add.
    add_compile_options(-ffp-contract=off)
endif()

if(NPR_SANITIZE)
    add_compile_options(-fsanitize=${NPR_SANITIZE} -fno-sanitize-recover=all
        -fno-omit-frame-pointer -g)
    add_link_options(-fsanitize=${NPR_SANITIZE})
endif()
