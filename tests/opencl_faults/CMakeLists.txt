find_path(NPR_LAYER_INCLUDE_DIR CL/cl_layer.h REQUIRED)

add_library(fault_layer SHARED layer.c poses.c)
target_include_directories(fault_layer SYSTEM PRIVATE "${NPR_LAYER_INCLUDE_DIR}")
target_compile_options(fault_layer PRIVATE ${NPR_WARNINGS})

add_executable(opencl_faults main.c failing_calls.c without_float64.c device_choice.c launches.c
    compiling.c)
target_compile_definitions(opencl_faults PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(opencl_faults PRIVATE test_support fault_layer -l:libOpenCL.so.1)
target_compile_options(opencl_faults PRIVATE ${NPR_WARNINGS})

add_suite_run(opencl-faults LABEL ci COMMAND opencl_faults
    ENVIRONMENT OPENCL_LAYERS=$<TARGET_FILE:fault_layer> CK_EXCLUDE_TAGS=slow)
add_suite_run(opencl-faults-slow LABEL extended COMMAND opencl_faults
    ENVIRONMENT OPENCL_LAYERS=$<TARGET_FILE:fault_layer> CK_INCLUDE_TAGS=slow)

if(TARGET nearpairs_cli AND TARGET nearpairs_python AND NOT NPR_SANITIZE)
    add_suite_run(posed-devices LABEL ci
        COMMAND "${Python3_EXECUTABLE}" -B -m pytest -p no:cacheprovider -q "${CMAKE_CURRENT_SOURCE_DIR}"
        ENVIRONMENT OPENCL_LAYERS=$<TARGET_FILE:fault_layer> NEARPAIRS=$<TARGET_FILE:nearpairs_cli>
            "PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endif()
