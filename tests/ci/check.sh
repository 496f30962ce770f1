#!/bin/bash
# Runs the stages named, or all. A failed stage does not stop the others. See setup.sh.
# shellcheck disable=SC2317 # stages are called by name
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/ci/common.sh
source tests/ci/systems.sh

ALL_STAGES=(gcc python abi asan tsan aarch64 musl macos debian13 fuzz format tidy)
VENV=$CHECK/venv

# run_tests NAME [CTEST OPTION]...
run_tests() {
    ctest --test-dir "$CHECK/$1" -j "$JOBS" --output-on-failure --no-tests=error "${@:2}"
}

# run_only NAME TEST... builds just these tests, whose targets have their names, and runs them.
run_only() {
    compile "$@"
    run_tests "$1" -R "^($(IFS='|' && echo "${*:2}"))\$"
}

make_venv() {
    cmp -s tests/ci/requirements.txt "$VENV/requirements.txt" && return
    python3 -m venv "$VENV"
    "$VENV/bin/pip" install -q --no-compile --disable-pip-version-check -r tests/ci/requirements.txt
    cp tests/ci/requirements.txt "$VENV"
}

# sources PATTERN...
sources() {
    local pattern
    for pattern in "$@"; do
        find include lib tools tests examples bindings -name "$pattern"
    done
}

stage_gcc() {
    build_with_gcc
    run_tests gcc
}

stage_python() {
    build_with_gcc
    make_venv
    CTRF_COMMAND=$CHECK/gcc/bin/ctrf PATH=$VENV/bin:$PATH python -m pytest -q -rfEs --durations=5
}

stage_abi() {
    build_with_gcc ctrf ctrf_static ctrf_score abi_constants
    tests/abi/check.sh "$CHECK/gcc/lib"
}

stage_asan() {
    configure_sanitized asan address,undefined
    compile asan
    OPENBLAS_NUM_THREADS=1 UBSAN_OPTIONS=print_stacktrace=1 run_tests asan
}

# OpenBLAS's own threads are not instrumented, so ThreadSanitizer cannot see how they synchronise.
stage_tsan() {
    configure_sanitized tsan thread
    OPENBLAS_NUM_THREADS=1 run_only tsan host_threads host_cancelling
}

stage_fuzz() {
    tests/fuzz/run.sh brief
}

stage_format() {
    local status=0
    make_venv
    sources '*.[ch]' '*.cpp' | xargs clang-format --dry-run -Werror || status=1
    "$VENV/bin/ruff" check . || status=1
    "$VENV/bin/ruff" format --check . || status=1
    "$VENV/bin/mypy" || status=1
    return "$status"
}

stage_tidy() {
    build_with_gcc # some headers are generated
    sources '*.c' '*.cpp' | xargs -n 1 -P "$JOBS" clang-tidy -p "$CHECK/gcc" --quiet 2>&1 |
        sed '/^[0-9]* warnings* generated/d'
}

(($#)) || set -- "${ALL_STAGES[@]}"
for stage in "$@"; do
    [[ " ${ALL_STAGES[*]} " == *" $stage "* ]] && continue
    echo "There is no stage '$stage'. Choose from: ${ALL_STAGES[*]}" >&2
    exit 2
done
install_packages build tests "$@"

summary=() failed=0
set +e # inside an `if` or before `||`, a stage would run on past its first failure
for stage in "$@"; do
    echo "==== $stage"
    SECONDS=0 outcome=passed
    (
        set -e
        "stage_$stage"
    )
    # shellcheck disable=SC2181
    (($? == 0)) || outcome=FAILED failed=1
    summary+=("$(printf '%-8s %s in %d s' "$stage" "$outcome" "$SECONDS")")
done
printf '%s\n' "====" "${summary[@]}"
exit $failed
