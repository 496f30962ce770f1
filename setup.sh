#!/bin/bash
# ./setup.sh             installs what the build needs, builds into build/, and tries the sample
# ./setup.sh test        installs what the checks need, and runs them all
# ./setup.sh test STAGE  runs one of those that docs/embedding.md lists, such as gcc or python
#
# For Debian 12 and 13. It installs with apt-get, through sudo unless you are root.
set -euo pipefail
cd "$(dirname "$0")"
source tests/ci/common.sh

if [[ ${1-} == test ]]; then
    exec tests/ci/check.sh "${@:2}"
elif (($#)); then
    sed -n '2,4s/^# //p' setup.sh >&2
    exit 2
fi

install_packages build
cmake -S . -B build --log-level=WARNING
cmake --build build --parallel "$JOBS"

echo "Fitting the synthetic sample, examples/reviews.jsonl:"
build/bin/ctrf fit examples/reviews.jsonl -o build/sample.ctrf --topics 9
build/bin/ctrf predict build/sample.ctrf examples/reviews.jsonl --format jsonl >build/sample.jsonl
echo "The first of the predictions in build/sample.jsonl:"
head -n 3 build/sample.jsonl
echo "The command is build/bin/ctrf. To install: sudo cmake --install build && sudo ldconfig"
