#!/bin/sh
# Rebuilds the built-in English tables from a treebank and WordNet.
set -eu
if [ $# -lt 2 ]; then
    echo "usage: $0 BUILD_FOLDER TRAIN.conllu [SCORE.conllu]..." >&2
    exit 2
fi
build=$1 train=$2
shift 2
tools=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# A trainer built from older features would write a table that loads but tags wrongly.
cmake --build "$build" --target train_tagger
python3 "$tools/build_polarity.py" > "$scratch/polarity.txt"
python3 "$tools/list_word_classes.py" > "$scratch/classes.txt"
"$build/bin/train_tagger" "$train" "$scratch/classes.txt" "$scratch/tagger.bin" "$@"
cp "$scratch/polarity.txt" "$scratch/tagger.bin" "$tools/../../lib/text/tables/"
