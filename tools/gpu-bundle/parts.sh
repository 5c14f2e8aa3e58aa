# shellcheck shell=bash disable=SC2154,SC2034 # It shares its variables with the other scripts.
# The parts of a run. Each may change `outcome`, and leave a `remark` for the summary.

device=                  # The OpenCL device's line of `nearpairs devices --json`,
on_device=()             # the options that choose it,
configuration=opencl-gpu # and the configuration of the tests that runs on it.
cuda_device=             # The CUDA device's line.
processor=

# ---- The machine ---------------------------------------------------------------------------------

# The value in the first line of a file of /proc that has this name.
fact() {
    local name value
    while IFS=: read -r name value; do
        [[ $name == "$2"* ]] && read -r value <<<"$value" && echo "${value% kB}" && return
    done <"$1"
}

# find_device BACKEND WANTED: prints its line.
find_device() {
    local wanted=$2 line index names
    while read -r line; do
        index=$(field index "$line") || continue
        names="$(field device "$line") $(field platform "$line")"
        if [[ $wanted == "$index" || ($wanted == *[^0-9]* && ${names,,} == *"${wanted,,}"*) ]]; then
            echo "$line"
            return
        fi
    done < <(limited nearpairs devices --backend "$1" --json 2>/dev/null)
    return 1
}

record_machine() {
    record "\"note\": \"machine\", \"date\": \"$(date -u +%FT%TZ)\", \"system\": $(quoted "$(uname -srm)"), \
\"processor\": $(quoted "$processor"), \"cores\": $(nproc), ${device:1:-1}"
}

# Drops the sizes of gas3d that would not fit on this device, and leaves each worker a GiB on either side.
fit_to_memory() {
    local -r bytes_each=100 largest_buffer_each=20
    local memory largest_buffer host_memory
    memory=$(field memory_bytes "$1") largest_buffer=$(field largest_buffer_bytes "$1")
    host_memory=$(($(fact /proc/meminfo MemAvailable) * 1024))
    memory=$((memory < host_memory ? memory : host_memory))
    while ((${#sizes[@]} > 1 &&
        (sizes[-1] * bytes_each > memory || sizes[-1] * largest_buffer_each > largest_buffer))); do
        record_text "passed over" "${sizes[-1]} entities" "They do not fit in memory."
        remark="sizes from ${sizes[-1]} do not fit in memory, and are passed over"
        unset 'sizes[-1]'
    done
    workers=$(nproc)
    while ((workers > 1 && workers > memory >> 30)); do workers=$((workers - 1)); done
}

part_devices() {
    deadline=$total_seconds # A driver can be slow to start, and nothing else runs without it.
    alone nearpairs devices
    command -v nvidia-smi >/dev/null &&
        alone nvidia-smi --query-gpu=name,driver_version,memory.total,persistence_mode --format=csv
    outcome=passed # Those only inform.
    local wanted=${NEARPAIRS_TEST_DEVICE:-0}
    processor=$(fact /proc/cpuinfo "model name")
    is_asked cuda && cuda_device=$(find_device cuda "$wanted")
    if device=$(find_device opencl "$wanted"); then
        NEARPAIRS_TEST_DEVICE=$(field index "$device")
        export NEARPAIRS_TEST_DEVICE
        on_device=(--device "$NEARPAIRS_TEST_DEVICE" --kernels gpu)
        record_machine
    else
        fail devices "There is no OpenCL device '$wanted'."
    fi
    local found=${device:-$cuda_device}
    [ -n "$found" ] || return
    heading="$(field device "$found"), driver $(field driver "$found"); $processor, $(nproc) cores"
    [ "$(field is_gpu "$found")" = true ] || heading="NOT A GPU, so these are not GPU times: $heading"
    $is_rehearsal && heading="A rehearsal. $heading"
    echo "$heading"
    fit_to_memory "$found"
}

device_takes() {
    [[ " $* " != *" --float64 "* || $(field has_float64 "$device") == true ]]
}

# ---- Kernels -------------------------------------------------------------------------------------

# Runs one small frame, which leaves its kernels in the driver's cache.
compile() {
    device_takes "$@" &&
        start "${*//$scratch\//}" nearpairs bench "${on_device[@]}" --frames 1 "$@"
}

compile_world() {
    local world=$1 input=("$scratch/gas3d.npy") periods=1000,1000,1000
    ((world & 2)) && input=("$scratch/crowd2d.npy")
    ((world & 1)) && input=("$scratch/needles3d.npy" --boxes)
    ((world & 2)) && input+=(--dims 2) && periods=1000,1000
    ((world & 4)) && input+=(--float64)
    ((world & 8)) && input+=(--periodic "$periods")
    compile "${input[@]}" "${@:2}"
}

# The times of these frames mean nothing, so they are dropped.
read_compilation() {
    [ "$2" != 0 ] || : >"$4"
    read_command "$@"
}

compile_worlds() {
    local scene world
    for scene in gas3d crowd2d needles3d; do
        nearpairs generate $scene --n 1000 -o "$scratch/$scene.npy"
    done
    for world; do compile_world "$world" --method grid --lists full; done
    for world; do compile_world "$world" --method tree; done
}

part_kernels() {
    local scenes values options chosen=("${timed_worlds[@]}") value
    if is_asked tests || is_asked slow; then chosen=("${worlds[@]}"); fi
    compile_worlds "${chosen[@]}"
    is_asked candidates && while read -r scenes values options; do
        for value in $(tr , ' ' <<<"${values#*=}"); do
            # shellcheck disable=SC2086 # `options` is several words.
            compile --scene "$scenes" --n 1000 --method grid --tuning "${values%=*}=$value" $options
        done
    done <<<"$(printf '%s\n' "${candidates[@]}")"
    finish read_compilation
}

# ---- Tests ---------------------------------------------------------------------------------------

# Check names each suite, also if none of its tests is picked. The later ones are the longer.
list_suites() {
    local line pattern='^(Running suite\(s\):)? ([a-z0-9_]+)$'
    CK_VERBOSITY=normal CK_INCLUDE_TAGS=none limited nearpairs_tests "$configuration" | while IFS= read -r line; do
        [[ $line =~ $pattern ]] && echo "${BASH_REMATCH[2]}"
    done | tac
}

# The argument is a variable of Check's that picks tests.
run_suites() {
    local suite
    tests_passed=0 tests_failed=0 unfinished=0
    for suite in $(list_suites); do
        [[ ${#suites[@]} == 0 || " ${suites[*]} " == *" $suite "* ]] || continue
        start "$suite" env "$1" CK_RUN_SUITE="$suite" CK_VERBOSITY=normal \
            CK_LOG_FILE_NAME="$scratch/$part-$suite.log" nearpairs_tests "$configuration"
    done
    finish read_suite
    remark="$tests_passed tests passed, $tests_failed failed, $unfinished suites unfinished"
    [[ $outcome == passed && $tests_passed == 0 ]] || return
    if ((SECONDS < deadline)); then fail "$part" "No test ran."; else ran_out "$part"; fi
}

part_tests() {
    run_suites CK_EXCLUDE_TAGS=slow
}

part_slow() {
    run_suites CK_INCLUDE_TAGS=slow
}

# ---- Timings -------------------------------------------------------------------------------------

time_device() {
    device_takes "$@" &&
        alone nearpairs bench "${on_device[@]}" --resident --json --frames "$frames" "$@"
}

time_c_path() {
    alone nearpairs bench --backend cpu --json --scene gas3d "$@"
}

joined() {
    local IFS=,
    echo "$*"
}

# The inputs that are timed later, pair by pair.
verify_scenes() {
    local input
    for input in fluid3d{," --periodic box"," --float64"} gas3d{," --periodic box"," --float64"} \
        crowd2d {mixed,clustered,outlier,growing,needles,sheets}3d; do
        # shellcheck disable=SC2086 # `input` is several words.
        device_takes $input && start "verify $input" \
            nearpairs verify "${on_device[@]}" --json --n "$usual_size" --scene $input
    done
    finish read_command
}

# The largest size is compared by its checksum.
part_verify() {
    time_device --scene gas3d --n "${sizes[-1]}"
    time_c_path --n "${sizes[-1]}" --threads all --frames 3
    [ "$outcome" = passed ] && remark="gas3d has the C path's checksum at ${sizes[-1]}"
    verify_scenes
}

part_bench() {
    local job
    time_device --n "$usual_size" --scene all
    # shellcheck disable=SC2086 # `job` is several words.
    for job in "${jobs[@]}"; do time_device --n "$usual_size" --scene $job; done
}

part_candidates() {
    local candidate scenes values options
    for candidate in "${candidates[@]}"; do
        read -r scenes values options <<<"$candidate"
        # shellcheck disable=SC2086 # `options` is several words.
        time_device --n "$usual_size" --scene "$scenes" --tuning "$values" $options
    done
}

# scale_c_path THREADS FRAMES: sizes above the usual one get only so many frames.
scale_c_path() {
    local size small=() large=()
    for size in "${sizes[@]}"; do
        if ((size <= usual_size)); then small+=("$size"); else large+=("$size"); fi
    done
    time_c_path --threads "$1" --n "$(joined "${small[@]}")" --frames "$frames"
    [ ${#large[@]} = 0 ] || time_c_path --threads "$1" --n "$(joined "${large[@]}")" --frames "$2"
}

part_scaling() {
    time_device --scene gas3d --n "$(joined "${sizes[@]}")"
    scale_c_path all 3
    scale_c_path 1 2
}

part_peers() {
    if [ ! -x "$bundle/bin/nearpairs_peers" ]; then
        echo "This bundle has no peers. To carry them, run ./build.sh peers before packing it."
        outcome=skipped
        return
    fi
    alone nearpairs_peers --contest resident --device "$NEARPAIRS_TEST_DEVICE" --n "$usual_size" \
        --scene gas3d,fluid3d,crowd2d,mixed3d,clustered3d --limit 15
}
