# shellcheck shell=bash disable=SC2154 # run.sh sets `deadline` and `scratch`.
# Runs commands, alone or side by side, until the current part's deadline. A command writes to a
# file, so one that is stopped still leaves what it had.

readonly TIMED_OUT=124
workers=1 # The most commands that run side by side.
tasks=()  # The names of those started and not yet collected.

limited() {
    local left=$((deadline - SECONDS))
    [ "$left" -gt 0 ] || return $TIMED_OUT
    timeout --foreground --kill-after=2 "$left" "$@" </dev/null
    local status=$?
    [[ $status != 0 && $SECONDS -ge $deadline ]] && return $TIMED_OUT
    return $status
}

# start NAME COMMAND...: in the background, once a worker is free.
start() {
    local file=$scratch/task-${#tasks[@]}
    tasks+=("$1")
    while [ "$(jobs -pr | wc -l)" -ge "$workers" ]; do wait -n; done
    {
        local began=$SECONDS
        limited "${@:2}" >"$file.out" 2>&1
        echo "$? $((SECONDS - began))" >"$file.status"
    } &
}

# finish READER: waits for all, and calls READER NAME STATUS SECONDS OUTPUT_FILE for each in turn.
finish() {
    local index status seconds
    wait
    for index in "${!tasks[@]}"; do
        read -r status seconds <"$scratch/task-$index.status"
        "$1" "${tasks[index]}" "$status" "$seconds" "$scratch/task-$index.out"
    done
    tasks=()
}

# Nothing else runs meanwhile, so it may measure time.
alone() {
    start "$*" "$@"
    finish read_command
}
