"""Reads the WordNet 3.0 database files, and inflects their words."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

PARTS = {"n": "noun", "a": "adj", "r": "adv", "v": "verb"}
DEBIAN_FOLDER = Path("/usr/share/wordnet")

SynsetId = tuple[str, str]
"""A part of speech and an offset in its data file."""
Lemma = tuple[str, str]
"""A word and its part of speech."""


@dataclass
class Synset:
    is_head: bool
    relations: list[tuple[str, SynsetId]]


def _rows(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split("|")[0].split() for line in lines if not line.startswith(" ")]


def _synset(row: list[str]) -> Synset:
    end = 4 + 2 * int(row[3], 16)
    pointers = row[end + 1 : end + 1 + 4 * int(row[end])]
    return Synset(
        is_head=row[2] == "a",
        relations=[
            (pointers[i], (pointers[i + 2].replace("s", "a"), pointers[i + 1]))
            for i in range(0, len(pointers), 4)
        ],
    )


def _with_suffix(word: str, suffix: str) -> str:
    if suffix == "s":
        if re.search("(s|x|z|ch|sh)$", word):
            return word + "es"
        return re.sub("(?<=[^aeiou])y$", "ie", word) + "s"
    if suffix == "ing":
        return re.sub("(?<=[^eoy])e$", "", word) + suffix
    return re.sub("(?<=[^aeiou])y$", "i", word).removesuffix("e") + suffix


class WordNet:
    """Synsets, and the senses of every single lower-case word, commonest first."""

    def __init__(self, folder: Path) -> None:
        self.synsets: dict[SynsetId, Synset] = {}
        self.senses: dict[Lemma, list[SynsetId]] = {}
        self.irregular: dict[Lemma, list[str]] = defaultdict(list)
        for part, name in PARTS.items():
            for row in _rows(folder / f"data.{name}"):
                self.synsets[part, row[0]] = _synset(row)
            for row in _rows(folder / f"index.{name}"):
                if re.fullmatch("[a-z]+(-[a-z]+)*", row[0]):
                    self.senses[row[0], part] = [(part, at) for at in row[-int(row[2]) :]]
            for form, *words in _rows(folder / f"{name}.exc"):
                for word in words:
                    self.irregular[word, part].append(form)
        self.counts: dict[Lemma, Counter[int]] = defaultdict(Counter)
        """How often each sense, numbered from 0, occurs in WordNet's tagged texts."""
        for key, sense, count in _rows(folder / "cntlist.rev"):
            word, kind = key.split("%")
            self.counts[word, "nvara"[int(kind[0]) - 1]][int(sense) - 1] += int(count)
        header = (folder / "data.adv").read_text(encoding="utf-8").splitlines()
        self.notice = [line.strip().partition(" ")[2] for line in header if line.startswith(" ")]

    def forms(self, lemma: Lemma) -> list[str]:
        """The word itself, then its inflections."""
        word, part = lemma
        irregular = [form for form in self.irregular.get(lemma, []) if form.isalpha()]
        suffixes = []
        if part == "n" and not irregular and not re.search("(ness|[^s]s)$", word):
            suffixes = ["s"]
        elif part == "v":
            has_past = any(not form.endswith(("ing", "s")) for form in irregular)
            has_gerund = any(form.endswith("ing") for form in irregular)
            suffixes = ["s"] + ["ed"] * (not has_past) + ["ing"] * (not has_gerund)
        elif part == "a" and not irregular and re.fullmatch("[^aeiou]*[aeiou]+[^aeiou]*e?", word):
            suffixes = [] if word.endswith("ed") else ["er", "est"]
        regular = [] if "-" in word else [_with_suffix(word, suffix) for suffix in suffixes]
        return list(dict.fromkeys([word, *irregular, *regular]))

    def readings(self) -> dict[str, list[Lemma]]:
        """The lemmas that each written form can stand for."""
        readings = defaultdict(list)
        for lemma in self.senses:
            for form in self.forms(lemma):
                readings[form].append(lemma)
        return readings
