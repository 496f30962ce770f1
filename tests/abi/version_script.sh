#!/bin/bash
# version_script.sh LIBRARY prints lib/ctrf.map for the time after that library's release: each of
# its functions stays in its version, and any new function falls into the next.
set -euo pipefail
echo "/* Made by tests/abi/remake.sh. A function that is not listed falls into the last version. */"
symbols=$(nm -D --defined-only --format=just-symbols "$1" | grep @@ | LC_ALL=C sort)
last=
for version in $(cut -d @ -f 3 <<<"$symbols" | sort -uV); do
    printf '%s {\n  global:\n' "$version"
    sed -n "s/\(.*\)@@$version\$/    \1;/p" <<<"$symbols"
    echo "}${last:+ $last};"
    last=$version
done
printf '%s {\n  global: ctrf_*;\n  local: *;\n} %s;\n' "${last%.*}.$((${last##*.} + 1))" "$last"
