"""Prints the polarity table: seed words spread through WordNet's synonyms and antonyms."""

import argparse
from collections import defaultdict
from pathlib import Path

from wordnet import DEBIAN_FOLDER, Lemma, SynsetId, WordNet

# What a synset passes on: to antonyms, similar adjectives, derived words and adverbs.
STRENGTHS = {"!": -0.9, "&": 0.85, "+": 0.8, "\\": 0.95}
# The head of an adjective cluster is broader than its satellites: "large" heads "spacious".
SATELLITE_TO_HEAD = 0.6
STEPS = 3
THRESHOLD = 0.6


def read_seeds(path: Path, wordnet: WordNet) -> tuple[dict[Lemma, int], dict[SynsetId, float]]:
    """The sign of each seed word, and of the synsets that they name."""
    words: dict[Lemma, int] = {}
    synsets: dict[SynsetId, float] = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        mark, part, *entries = line.split()
        sign = {"+": 1, "-": -1, "0": 0}[mark]
        for entry in entries:
            word, _, sense = entry.partition("/")
            words[word, part] = sign
            if sign and sense != "0":
                synsets[wordnet.senses[word, part][int(sense or 1) - 1]] = sign
    return words, synsets


def spread(seeds: dict[SynsetId, float], wordnet: WordNet) -> dict[SynsetId, float]:
    """Each step reaches new synsets, which take the mean of what their scored neighbours pass."""
    scores = dict(seeds)
    for _ in range(STEPS):
        reached = {}
        for identity, synset in wordnet.synsets.items():
            passed = [
                scores[other]
                * (SATELLITE_TO_HEAD if relation == "&" and synset.is_head else STRENGTHS[relation])
                for relation, other in synset.relations
                if relation in STRENGTHS and other in scores
            ]
            if passed and identity not in scores:
                reached[identity] = sum(passed) / len(passed)
        scores |= reached
    return scores


def form_score(lemmas: list[Lemma], scores: dict[SynsetId, float], wordnet: WordNet) -> float:
    """The mean over all of a form's senses, weighted by use, so a rare sense decides little."""
    total = weights = 0.0
    for lemma in lemmas:
        for rank, synset in enumerate(wordnet.senses[lemma]):
            weight = wordnet.counts[lemma][rank] + 1 / (rank + 1)
            total += weight * scores.get(synset, 0.0)
            weights += weight
    return total / weights


def build(seed_path: Path, wordnet: WordNet) -> dict[str, int]:
    seed_words, seed_synsets = read_seeds(seed_path, wordnet)
    scores = spread(seed_synsets, wordnet)
    table: dict[str, int] = defaultdict(int)
    for form, lemmas in wordnet.readings().items():
        score = form_score(lemmas, scores, wordnet)
        if abs(score) >= THRESHOLD and len(form) > 2:
            table[form] = 1 if score > 0 else -1
    for lemma, sign in seed_words.items():
        table.update(dict.fromkeys(wordnet.forms(lemma), sign))
    return {form: sign for form, sign in sorted(table.items()) if sign}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wordnet", type=Path, default=DEBIAN_FOLDER, help="database folder")
    parser.add_argument("--seeds", type=Path, default=Path(__file__).with_name("seeds.txt"))
    arguments = parser.parse_args()
    wordnet = WordNet(arguments.wordnet)
    # Models store this text, so the notice travels with every copy.
    for line in ["Derived from WordNet, under this notice:", "", *wordnet.notice]:
        print(f"# {line}".rstrip())
    for form, sign in build(arguments.seeds, wordnet).items():
        print(form, sign)


if __name__ == "__main__":
    main()
