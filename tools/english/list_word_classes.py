"""Prints each WordNet word form and its parts of speech, the commonest first, for the tagger."""

import argparse
from collections import Counter
from pathlib import Path

from wordnet import DEBIAN_FOLDER, WordNet

NEED = {"n": 0.5, "v": 2.0, "r": 2.0, "a": 4.0}
INFLECTED_NEED = 0.4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wordnet", type=Path, default=DEBIAN_FOLDER, help="database folder")
    wordnet = WordNet(parser.parse_args().wordnet)
    rows = []
    for form, lemmas in wordnet.readings().items():
        uses: Counter[str] = Counter()
        for lemma in lemmas:
            uses[lemma[1]] += wordnet.counts[lemma].total() + len(wordnet.senses[lemma])
        # The dictionary fills up, so order by need: an unknown word is taken for a noun anyway,
        # and an ending gives an inflected form away.
        need = sum(NEED[part] * count for part, count in uses.items())
        need *= 1 if any(word == form for word, _ in lemmas) else INFLECTED_NEED
        if need >= 1:
            rows.append((-need, form, "".join(part for part, _ in uses.most_common())))
    for _, form, parts in sorted(rows):
        print(form, parts)


if __name__ == "__main__":
    main()
