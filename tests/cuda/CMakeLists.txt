# Stand-ins for the CUDA driver and NVRTC. A program uses them if its LD_LIBRARY_PATH names lib/.

enable_language(CXX) # The stand-in for NVRTC runs that compiler.

file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.c)
add_library(stand_in_driver SHARED ${driver_sources})
target_link_libraries(stand_in_driver PRIVATE Threads::Threads ${CMAKE_DL_LIBS} m)
set_target_properties(stand_in_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

# A module is compiled again if any of these changes.
set(tools "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
foreach(file IN ITEMS machine.h nvrtc/prelude.hpp nvrtc/compile.sh)
    file(READ ${file} text)
    string(SHA1 tools "${tools}${text}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()

add_library(stand_in_nvrtc SHARED nvrtc/nvrtc.c nvrtc/cache.c)
target_link_libraries(stand_in_nvrtc PRIVATE stand_in_driver)
target_compile_definitions(stand_in_nvrtc PRIVATE TOOLS_HASH="${tools}"
    CXX_COMPILER="${CMAKE_CXX_COMPILER}" CACHE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/cache"
    COMPILE_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/nvrtc/compile.sh")
set_target_properties(stand_in_nvrtc PROPERTIES OUTPUT_NAME nvrtc SOVERSION 12)

foreach(target IN ITEMS stand_in_driver stand_in_nvrtc)
    # A sanitizer cannot follow the fibers.
    target_compile_options(${target} PRIVATE ${NPR_WARNINGS} -O2 -fno-sanitize=all)
    set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden
        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/lib")
endforeach()
add_custom_target(cuda_stand_in DEPENDS stand_in_driver stand_in_nvrtc)
