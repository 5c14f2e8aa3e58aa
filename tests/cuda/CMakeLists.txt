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

file(GLOB fault_sources CONFIGURE_DEPENDS faults/*.c)
add_executable(cuda_faults ${fault_sources})
target_link_libraries(cuda_faults PRIVATE test_support stand_in_driver)
add_dependencies(cuda_faults stand_in_nvrtc)
add_executable(without_cuda without_cuda.c)
target_link_libraries(without_cuda PRIVATE test_support)
foreach(target IN ITEMS cuda_faults without_cuda)
    target_compile_options(${target} PRIVATE ${NPR_WARNINGS})
endforeach()

set(lib "${CMAKE_CURRENT_BINARY_DIR}/lib")
set(on_stand_in "LD_LIBRARY_PATH=${lib}" CUDA_VISIBLE_DEVICES=0,1)
add_suite_run(cuda-streams COMMAND nearpairs_tests cuda
    ENVIRONMENT ${on_stand_in} CK_INCLUDE_TAGS=streams)

# A sort's cost here grows with the square of the group size.
set(with_small_groups ${on_stand_in} NEARPAIRS_TEST_TUNING=group_size=64,team_groups=8)
add_suite_run(cuda-api LABEL ci COMMAND nearpairs_tests cuda
    ENVIRONMENT ${with_small_groups} CK_INCLUDE_TAGS=small NEARPAIRS_TEST_SCENES=50)
add_suite_run(cuda-graphs LABEL ci COMMAND nearpairs_tests cuda
    ENVIRONMENT ${with_small_groups} CK_INCLUDE_TAGS=medium CK_RUN_SUITE=cuda_graphs)
add_suite_run(cuda-api-medium LABEL extended COMMAND nearpairs_tests cuda
    ENVIRONMENT ${with_small_groups} CK_INCLUDE_TAGS=medium)
add_suite_run(cuda-faults LABEL ci COMMAND cuda_faults
    ENVIRONMENT ${with_small_groups} CK_INCLUDE_TAGS=small)
add_suite_run(cuda-faults-medium LABEL extended COMMAND cuda_faults
    ENVIRONMENT ${with_small_groups} CK_INCLUDE_TAGS=medium)

# An empty file hides any real driver, and a library without NVRTC's functions hides any real NVRTC.
set(no_driver "${CMAKE_CURRENT_BINARY_DIR}/no-driver")
set(no_nvrtc "${CMAKE_CURRENT_BINARY_DIR}/no-nvrtc")
file(WRITE "${no_driver}/libcuda.so.1" "")
file(MAKE_DIRECTORY "${no_nvrtc}")
file(CREATE_LINK ../lib/libcuda.so.1 "${no_nvrtc}/libnvrtc.so.12" SYMBOLIC)
add_suite_run(cuda-no-driver COMMAND without_cuda "no CUDA driver"
    ENVIRONMENT "LD_LIBRARY_PATH=${no_driver}")
add_suite_run(cuda-no-gpu COMMAND without_cuda "no GPU"
    ENVIRONMENT "LD_LIBRARY_PATH=${lib}" CUDA_VISIBLE_DEVICES=)
add_suite_run(cuda-no-nvrtc COMMAND without_cuda "no NVRTC"
    ENVIRONMENT "LD_LIBRARY_PATH=${no_nvrtc}:${lib}" CUDA_VISIBLE_DEVICES=0,1)
