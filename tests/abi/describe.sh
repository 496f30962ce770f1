#!/bin/bash
# describe.sh LIBRARY prints its ABI as the public header shows it: handles stay opaque.
set -euo pipefail
abidw --headers-dir "$(dirname "$0")/../../include/ctrf" --drop-private-types --drop-undefined-syms \
    --exported-interfaces-only --no-corpus-path --no-comp-dir-path --no-show-locs --short-locs \
    --no-elf-needed --type-id-style hash "$1"
