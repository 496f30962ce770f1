#!/bin/bash
# run.sh SECONDS [NAME]...  fuzzes each target, or those named, for this long under ASan and UBSan.
# run.sh brief [NAME]...    makes a fixed, seeded number of runs from the seeds alone.
#
# Timed runs build on one another. Inputs, logs and findings go in build/check/fuzz/work/NAME.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/ci/common.sh
effort=${1:?give a number of seconds, or \"brief\"}
names=("${@:2}")
((${#names[@]})) || mapfile -t names < <(basename -s .c tests/fuzz/fuzz_*.c | cut -d _ -f 2-)

install_packages build tests fuzz
configure_sanitized fuzz address,undefined,fuzzer-no-link
compile fuzz model_seeds "${names[@]/#/fuzz_}"

fuzz() {
    local name=$1 work=$CHECK/fuzz/work/$1 inputs=found limit=(-max_total_time="$effort")
    if [[ $effort == brief ]]; then
        inputs=brief limit=(-seed=1 -runs=5000)
        rm -rf "${work:?}/brief"
    fi
    mkdir -p "$work/$inputs" "$work/seeds"
    if [[ $name == model ]]; then
        (cd "$work/seeds" && "$CHECK/fuzz/bin/model_seeds")
    else
        cp "tests/fuzz/seeds/$name"/* "$work/seeds"
    fi
    if (cd "$work" && "$CHECK/fuzz/bin/fuzz_$name" "${limit[@]}" -timeout=60 \
        -entropic_scale_per_exec_time=1 "$inputs" seeds >/dev/null 2>log); then
        echo "$name: $(tail -n 1 "$work/log")"
    else
        tail -n 60 "$work/log"
        echo "$name: FAILED; the input and the log are in $work"
        return 1
    fi
}

export -f fuzz
export CHECK effort OPENBLAS_NUM_THREADS=1 UBSAN_OPTIONS=print_stacktrace=1
# shellcheck disable=SC2016
printf '%s\n' "${names[@]}" | xargs -n 1 -P "$JOBS" bash -ec 'fuzz "$0"'
