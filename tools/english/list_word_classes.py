"""Prints each WordNet word form and its parts of speech, the commonest first, for the tagger."""

import argparse
from collections import Counter
from pathlib import Path

from wordnet import DEBIAN_FOLDER, WordNet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wordnet", type=Path, default=DEBIAN_FOLDER, help="database folder")
    wordnet = WordNet(parser.parse_args().wordnet)
    rows = []
    for form, lemmas in wordnet.readings().items():
        uses: Counter[str] = Counter()
        for lemma in lemmas:
            uses[lemma[1]] += wordnet.counts[lemma].total() + len(wordnet.senses[lemma])
        # An unknown word is taken for a noun anyway.
        if set(uses) != {"n"} or uses["n"] > 2:
            rows.append((-uses.total(), form, "".join(part for part, _ in uses.most_common())))
    # The dictionary fills up, so common words go first.
    for _, form, parts in sorted(rows):
        print(form, parts)


if __name__ == "__main__":
    main()
