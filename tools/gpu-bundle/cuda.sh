# shellcheck shell=bash disable=SC2154,SC2034 # It shares its variables with the other scripts.
# The part `cuda`: what the other parts do through OpenCL, more briefly.

# by_percent PERCENT COMMAND...: it has until so much of the part's time is gone.
by_percent() {
    local deadline=$((part_start + (deadline - part_start) * $1 / 100))
    "${@:2}"
}

compile_for_cuda() {
    compile_worlds "${worlds[@]}"
    finish read_compilation
}

# Each job runs through OpenCL and then CUDA, so that the two times stand side by side.
time_both_apis() {
    local job
    # shellcheck disable=SC2086 # `job` is several words.
    for job in "${cuda_jobs[@]}"; do
        [ -z "$opencl_device" ] || time_through_opencl --n "$usual_size" --scene $job
        time_device --n "$usual_size" --scene $job
    done
}

time_through_opencl() {
    local device=$opencl_device on_device=("${on_opencl_device[@]}")
    time_device "$@"
}

# Tests make calls fail on purpose, so failed calls are not the sanitizer's to report.
run_sanitized() {
    local run tool suite
    if ! command -v compute-sanitizer >/dev/null; then
        record_text "passed over" compute-sanitizer "It is not installed."
        remark+="; no compute-sanitizer"
        return
    fi
    for run in "${sanitized[@]}"; do
        read -r tool suite <<<"$run"
        start "$run" env CK_RUN_SUITE="$suite" CK_EXCLUDE_TAGS=slow CK_VERBOSITY=normal \
            NEARPAIRS_TEST_ALL_FORMS=0 compute-sanitizer --tool "$tool" --error-exitcode 1 \
            --report-api-errors no --print-limit 10 nearpairs_tests cuda
    done
    finish read_command
}

# The example uses NVIDIA's runtime, which works only on NVIDIA's driver.
run_example() {
    if [ -x "$bundle/bin/on_cuda_stream" ] && ! $is_rehearsal; then alone on_cuda_stream; fi
}

part_cuda() {
    if [ -z "$cuda_device" ]; then
        remark="there is no CUDA device" outcome=skipped
        return
    fi
    if [ "$(field problem "$cuda_device")" != null ]; then
        remark=$(field problem "$cuda_device") outcome=skipped
        return
    fi
    local part_start=$SECONDS opencl_device=$device on_opencl_device=("${on_device[@]}")
    # The functions of the other parts take these for the device.
    local -x NEARPAIRS_TEST_DEVICE
    NEARPAIRS_TEST_DEVICE=$(field index "$cuda_device")
    local device=$cuda_device on_device=(--backend cuda --device "$NEARPAIRS_TEST_DEVICE")
    local configuration=cuda
    record_machine
    by_percent 25 compile_for_cuda
    by_percent 40 verify_scenes
    by_percent 55 time_both_apis
    by_percent 60 run_example
    by_percent 85 part_tests
    run_sanitized
}
