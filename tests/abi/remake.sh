#!/bin/bash
# Remakes baseline.abi. After a release, do so only when abidiff reports nothing but additions.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/ci/common.sh
build_with_gcc ctrf
tests/abi/describe.sh "$CHECK/gcc/lib/libctrf.so" >tests/abi/baseline.abi
