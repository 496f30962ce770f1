#!/bin/bash
# Remakes the golden models from the synthetic sample, and their answers to texts.txt. After a
# release, keep the old files and add new ones beside them: they stand for users' saved models.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/ci/common.sh
build_with_gcc ctrf_cli golden_writer
for preset in default paper; do
    model=tests/golden/$preset.ctrf
    "$CHECK/gcc/bin/ctrf" fit examples/reviews.jsonl -o $model --topics 7 --preset $preset --quiet
    "$CHECK/gcc/bin/golden_writer" $model tests/golden/texts.txt >tests/golden/$preset.txt
done
