#!/bin/bash
# Remakes baseline.abi, and closes the open symbol version in lib/ctrf.map. Do so at a release, and
# only while the check passes.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tests/ci/common.sh
build_with_gcc ctrf
tests/abi/describe.sh "$CHECK/gcc/lib/libctrf.so" >tests/abi/baseline.abi
tests/abi/version_script.sh "$CHECK/gcc/lib/libctrf.so" >lib/ctrf.map
