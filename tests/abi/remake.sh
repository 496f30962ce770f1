#!/bin/bash
# Remakes baseline.abi. Do so at a release, and only while the check passes.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/ci/common.sh
build_with_gcc ctrf
tests/abi/describe.sh "$CHECK/gcc/lib/libctrf.so" >tests/abi/baseline.abi
