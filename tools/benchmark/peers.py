"""tomotopy's topic models, whose constants were tuned on hotel's training set."""

import itertools
import re
from typing import Any

import numpy as np
import tomotopy

from .measuring import timed

Tokens = list[list[str]]
MIN_COUNT = 5
RESPONSE_VARIANCE = 0.03  # of sLDA, for the logarithm of a rating


def topic_model(kind: str, documents: Tokens, topics: int, seed: int = 1) -> Any:
    """tomotopy's "LDA" or "CT" model, ready to train."""
    model = getattr(tomotopy, f"{kind}Model")(k=topics, min_cf=MIN_COUNT, seed=seed)
    for words in filter(None, documents):
        model.add_doc(words)
    model.train(0, workers=1)
    return model


def slda(documents: Tokens, responses: list[float], topics: int, seed: int = 1) -> Any:
    model = tomotopy.SLDAModel(
        k=topics, vars=["l"], glm_param=[RESPONSE_VARIANCE], min_cf=MIN_COUNT, seed=seed
    )
    for words, response in zip(documents, responses, strict=True):
        if words:
            model.add_doc(words, y=[response])
    model.train(0, workers=1)
    return model


def slda_predict(model: Any, documents: Tokens, iterations: int) -> tuple[float, list[float]]:
    """The seconds of inference alone, and the predictions."""
    known = set(model.used_vocabs)
    # tomotopy cannot score a document without known words, so it gets the commonest one.
    made = [
        model.make_doc([word for word in words if word in known] or [model.used_vocabs[0]])
        for words in documents
    ]
    seconds, _ = timed(lambda: model.infer(made, iterations, workers=1, together=True))
    return seconds, [float(model.estimate(document)[0]) for document in made]


def top_words(model: Any) -> list[list[str]]:
    return [[word for word, _ in model.get_topic_words(k, 10)] for k in range(model.k)]


class Coherence:
    """The mean NPMI of pairs of a topic's words, by the documents that hold them."""

    def __init__(self, texts: list[str]) -> None:
        self._count = len(texts)
        self._holders: dict[str, set[int]] = {}
        for number, text in enumerate(texts):
            for piece in self._pieces(text):
                self._holders.setdefault(piece, set()).add(number)

    @staticmethod
    def _pieces(text: str) -> set[str]:
        return set(re.split(r"[\W_]+", text.lower())) - {""}

    def _holding(self, word: str) -> set[int]:
        holders = [self._holders.get(piece, set()) for piece in self._pieces(word)]
        return set.intersection(*holders) if holders else set()

    def __call__(self, topics: list[list[str]]) -> float:
        pairs = (itertools.combinations(map(self._holding, words), 2) for words in topics)
        counts = [(len(a), len(b), len(a & b)) for a, b in itertools.chain(*pairs)]
        first, second, joint = np.transpose(counts) / self._count
        with np.errstate(divide="ignore", invalid="ignore"):
            npmi = np.log(first * second) / np.log(joint) - 1
        return float(np.where(joint > 0, np.nan_to_num(npmi), -1).mean())
