# shellcheck shell=bash disable=SC2154 # run.sh sets `part`, `results` and `is_rehearsal`.
# Turns what commands printed into the lines of results.jsonl, the part's `outcome` and the summary.
#
# Every line has `part` and `rehearsal`. A timing is a line of `nearpairs bench --json`, whose
# `is_gpu` says whether it is a GPU's. The others have a `note`:
#   machine    date, system, processor, cores, and the fields of `nearpairs devices --json`
#   outcome    the part's outcome and seconds
#   verified   the fields of `nearpairs verify --json`
#   suite      name, passed, failed, seconds
#   failure, unfinished, output, passed over   the name of a test, command or size, and its text

heading="No device was found."
outcomes=() failures=() timings=() unfinished=0
declare -A checksums=() checksum_sources=() # Of the first result for each input.

# A JSON string. Bytes outside printable ASCII become '?', so that any output makes valid JSON.
quoted() {
    local text
    text=$(printf %s "$1" | tr '\t' ' ' | tr -c '\n -~' '?')
    text=${text//\\/\\\\}
    text=${text//\"/\\\"}
    printf '"%s"' "${text//$'\n'/\\n}"
}

# field NAME LINE: a string, number or boolean from a line of `nearpairs --json`.
field() {
    local pattern="\"$1\": (\"(([^\"\\\\]|\\\\.)*)\"|([^,}]*))"
    [[ $2 =~ $pattern ]] && printf %s "${BASH_REMATCH[2]}${BASH_REMATCH[4]}"
}

# The argument is the inside of a JSON object.
record() {
    printf '{"part": "%s", "rehearsal": %s, %s}\n' "$part" "$is_rehearsal" "$1" >>"$results"
}

record_outcome() {
    record "\"note\": \"outcome\", \"outcome\": \"$1\", \"seconds\": $2"
    outcomes+=("$part: $1, $2 s${remark:+; $remark}")
    remark=
}

record_text() {
    record "\"note\": \"$1\", \"name\": $(quoted "$2"), \"text\": $(quoted "${3:0:20000}")"
}

# shortened TEXT LENGTH: without its middle, if it is longer.
shortened() {
    if [ ${#1} -le "$2" ]; then echo "$1"; else echo "${1:0:$2/2}...${1: -$2/2}"; fi
}

# fail NAME TEXT: the summary shows the first line of the text.
fail() {
    outcome=FAILED
    echo "FAILED: $1: $2"
    record_text failure "$1" "$2"
    failures+=("FAILED $(shortened "$1" 90): $(shortened "${2%%$'\n'*}" 150)")
}

ran_out() {
    [ "$outcome" = FAILED ] || outcome="RAN OUT OF TIME"
    echo "Out of time: $1"
    record_text unfinished "$1" "${2:-}"
}

# Every backend, job and tuning must find the same pairs in the same input.
compare_checksum() {
    local line=$1 name input checksum source
    for name in move drift; do [[ $(field $name "$line") =~ [1-9] ]] && return; done
    input="$(field scene "$line") $(field entities "$line") $(field type "$line")"
    [ "$(field periodic "$line")" = true ] && input+=" periodic"
    checksum=$(field checksum "$line") source=$(field setup "$line" || field device "$line")
    : "${checksums[$input]:=$checksum}" "${checksum_sources[$input]:=$source}"
    [ "$checksum" = "${checksums[$input]}" ] ||
        fail "$input" "checksum $checksum on $source, but ${checksums[$input]} on ${checksum_sources[$input]}"
}

# Such as "gas3d 1M full lists, cell_mates=4: 0.431".
timing_of() {
    local size setup
    size=$(field entities "$1") setup=$(field setup "$1")
    size=${size/%000000/M} setup=${setup#*, resident} setup=${setup#, }
    case $(field backend "$1") in
    cpu) setup="C path x$(field threads "$1")" ;;
    cuda) setup="${setup:-pairs}, cuda" ;;
    esac
    printf '%s %s %s: %.3f' "$(field scene "$1")" "${size/%000/k}" "${setup:-pairs}" \
        "$(field median_ms "$1")"
}

# The reader for `finish` of a command whose JSON lines are those of bench or verify.
read_command() {
    local name=$1 status=$2 seconds=$3 line text=
    echo "\$ $name  # $seconds s"
    name=${name/ --device * --kernels gpu/}
    while IFS= read -r line; do
        if [[ $line == '{'*'"median_ms"'*'}' ]]; then
            record "${line:1:-1}"
            timings+=("$(timing_of "$line")")
            echo "${timings[-1]} ms"
        elif [[ $line == '{'*'"agrees"'*'}' ]]; then
            record "\"note\": \"verified\", ${line:1:-1}"
            echo "$(field checksum "$line") on $(field device "$line")"
        else
            text+=$line$'\n'
            continue
        fi
        compare_checksum "$line"
    done < <(tr -d '\0' <"$4")
    case $status in
    0) [ -z "$text" ] || { printf %s "$text" && record_text output "$name" "$text"; } ;;
    "$TIMED_OUT") printf %s "$text" && ran_out "$name" "$text" ;;
    *) fail "${name#nearpairs }" "${text}Exit status $status." ;;
    esac
}

# The reader for `finish` of a suite. Check logs each test as it ends, so a suite that crashes or
# is stopped still names those that failed before.
read_suite() {
    local suite=$1 status=$2 seconds=$3 log=$scratch/$part-$1.log line passed=0 names=() texts=() k
    local result='^[^:]*:[0-9]+:([PFE]):[^:]*:([^:]*:[0-9]+): ?(.*)' verdict=P
    touch "$log"
    while IFS= read -r line; do
        if [[ $line =~ $result ]]; then
            verdict=${BASH_REMATCH[1]}
            [ "$verdict" = P ] && passed=$((passed + 1)) && continue
            names+=("$suite:${BASH_REMATCH[2]}") texts+=("${BASH_REMATCH[3]}"$'\n'"At ${line%%:"$verdict":*}")
        elif [[ $line == "Results for all suites"* ]]; then
            break
        elif [ "$verdict" != P ]; then
            texts[-1]+=$'\n'$line
        fi
    done <"$log"
    echo "$suite: $passed passed, ${#names[@]} failed, $seconds s"
    record "\"note\": \"suite\", \"name\": \"$suite\", \"passed\": $passed, \"failed\": ${#names[@]}, \"seconds\": $seconds"
    tests_passed=$((tests_passed + passed)) tests_failed=$((tests_failed + ${#names[@]}))
    for k in "${!names[@]}"; do fail "${names[k]}" "${texts[k]}"; done
    if [ "$status" = "$TIMED_OUT" ]; then
        ran_out "$suite"
        unfinished=$((unfinished + 1))
    elif [[ $status != 0 && $(<"$4") != *"%: Checks: "* ]]; then
        fail "$suite" "It ended with status $status after $passed passes."$'\n'"$(tail -n 30 "$4")"
    fi
}

# The first of the lines, up to so many characters.
print_within() {
    local room=$1 left
    shift
    for ((left = $#; left > 0; left--)); do
        room=$((room - ${#1} - 1))
        [ "$room" -ge 0 ] || break
        printf '%s\n' "$1"
        shift
    done
    [ "$left" = 0 ] || echo "... and $left more"
}

# It stays under 9,000 characters, to fit in a message.
print_summary() {
    local top timed
    top=$(printf '%s\n' "==== summary" "${heading:0:300}" "${outcomes[@]}")
    timed=$(print_within 6000 "${timings[@]}")
    echo "$top"
    print_within $((8600 - ${#top} - ${#timed})) "${failures[@]}"
    [ -z "$timed" ] || printf '%s\n' "Median ms of a frame, resident unless on the C path:" "$timed"
    echo "Everything is in ${results:0:200}"
}
