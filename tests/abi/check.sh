#!/bin/bash
# check.sh FOLDER checks the symbols and the ABI of the libraries there, which were built with -g.
set -euo pipefail
shared=$1/libctrf.so archive=$1/libctrf.a score=$1/libctrf-score.so here=$(dirname "$0") status=0

# none WHAT fails the check if its input has any lines.
none() {
    ! sed "s/^/$1: /" | grep . >&2
}

names() {
    nm --format=just-symbols "$@" | sort -u
}

declared=$(grep '^CTRF_API' "$here/../../include/ctrf/ctrf.h" | grep -o 'ctrf_[a-z_0-9]*(' |
    tr -d '(' | sort)
exported=$(names -D --defined-only "$shared" | grep -v '^CTRF_[0-9.]*$')
unversioned=$(cut -d @ -f 1 <<<"$exported" | sort)
imported=$(names -D --undefined-only "$shared" | cut -d @ -f 1 | sed 's/_[0-9][0-9]$//' | sort)
allowed=$(grep -v '^#' "$here/imports.txt" | xargs -n 1 | sort)

comm -23 <(echo "$declared") <(echo "$unversioned") | none "declared and not exported" || status=1
comm -13 <(echo "$declared") <(echo "$unversioned") | none "exported and not declared" || status=1
sed '/@@CTRF_/d' <<<"$exported" | none "exported without a version" || status=1
comm -23 <(echo "$imported") <(echo "$allowed") | none "imported and not in imports.txt" || status=1
names -g --defined-only "$archive" | sed '/^ctrf_/d' | none "unprefixed in the archive" || status=1

# libctrf-score has all but the fits, in the same versions, and needs little.
comm -3 <(sed '/^ctrf_fit_/d' <<<"$exported") <(names -D --defined-only "$score" | grep ^ctrf_) |
    none "in only one of the libraries" || status=1
readelf --dynamic "$score" | sed -n 's/.*NEEDED.*\[\(.*\)\.so.*/\1/p' |
    sed -E '/^(libc|libm|libutf8proc|ld-linux.*)$/d' | none "libctrf-score needs" || status=1
strip -o "$1/stripped" "$score"
find "$1/stripped" -size +1999999c | none "libctrf-score is over 2 MB" || status=1

# See the comment in that file.
names -A --undefined-only --format=posix "$archive" | sed -n '/\[blas_limits/p' |
    sed '/_GLOBAL_OFFSET_TABLE_/d' | none "called before the loader is done" || status=1

# The baseline is the last release's, so additions pass and anything else fails.
if [[ $(uname -m) == x86_64 ]]; then
    "$here/describe.sh" "$shared" >"$1/current.abi"
    abidiff --no-added-syms "$here/baseline.abi" "$1/current.abi" || status=1
else
    echo "abidiff skipped: the baseline is for x86-64"
fi
exit $status
