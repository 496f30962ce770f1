"""Bare calls of the C API, so that a clock around one times nothing but the library."""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ctrf import Model
from ctrf._batch import Batch
from ctrf._contents import Listed, pack
from ctrf._documents import Documents
from ctrf._guides import add_examples
from ctrf._library import Array, Handle, call, copy, lib
from ctrf._options import Options

from .workshop import TOPICS, Row, ratings, texts

PAPER = {"preset": "paper"}
FEATURELESS = {**PAPER, "english_features": False, "links": "none"}
Settings = dict[str, Any]

_PTR, _SIZE = ctypes.c_void_p, ctypes.c_size_t
lib.ctrf_corpus_annotate.argtypes = [_PTR] * 5
lib.ctrf_corpus_size.argtypes, lib.ctrf_corpus_size.restype = [_PTR], _SIZE
lib.ctrf_corpus_token_count.argtypes, lib.ctrf_corpus_token_count.restype = [_PTR, _SIZE], _SIZE
lib.ctrf_corpus_token.argtypes, lib.ctrf_corpus_token.restype = [_PTR, _SIZE, _SIZE, _PTR], _PTR


def options(settings: Settings) -> Handle:
    return Options({"topics": TOPICS, "threads": 1, **settings}).handle


def corpus(
    documents: Sequence[Any],
    responses: Sequence[float] | None = None,
    labels: Sequence[str] | None = None,
    weights: Array | None = None,
) -> Handle:
    named = {} if responses is None else {"rating": np.array(responses, np.float64)}
    classes = None if labels is None else list[str | None](labels)
    return Batch(Documents(Listed(list(documents))), named, classes, weights=weights).corpus()


def rated(rows: list[Row]) -> Handle:
    return corpus(texts(rows), ratings(rows))


def annotate(raw: Handle, settings: Settings, responses: Sequence[float] = ()) -> Handle:
    made = Handle(lib.ctrf_corpus_free, lib.ctrf_corpus_annotate, raw, None, options(settings))
    if responses:
        values = np.array(responses, np.float64)
        call(lib.ctrf_corpus_set_responses, made, b"rating", 0, values.ctypes, len(values))
    return made


def token_counts(annotated: Handle) -> list[int]:
    documents = range(lib.ctrf_corpus_size(annotated))
    return [lib.ctrf_corpus_token_count(annotated, document) for document in documents]


def tokens(rows: list[Row], settings: Settings) -> list[list[str]]:
    """What the library sees under `settings`, for a peer to read."""
    annotated, length = annotate(corpus(texts(rows)), settings), _SIZE()

    def token(document: int, number: int) -> str:
        address = lib.ctrf_corpus_token(annotated, document, number, ctypes.byref(length))
        return ctypes.string_at(address, length.value).decode(errors="replace")

    counts = enumerate(token_counts(annotated))
    return [[token(document, number) for number in range(count)] for document, count in counts]


def fit(
    documents: Handle,
    settings: Settings,
    method: str = "mle",
    *,
    start: Model | None = None,
    prior: Model | None = None,
    examples: Any = (),
) -> Model:
    chosen = Options({"topics": TOPICS, "threads": 1, **settings})
    add_examples(chosen, examples)
    call(lib.ctrf_options_set_start, chosen.handle, start and start.handle)
    call(lib.ctrf_options_set_prior, chosen.handle, prior and prior.handle)
    return Model(getattr(lib, f"ctrf_fit_{method}"), documents, chosen.handle)


def editing(model: Model) -> Callable[[], Handle]:
    """A job that renames topic 0, merges 1 into it, and hides 2."""
    names = (ctypes.c_char_p * model.topic_count)(b"first")
    targets, hidden = np.full((2, model.topic_count), -1, np.int32)
    targets[1], hidden[2] = 0, 1
    edits = model.handle, names, targets.ctypes, hidden.ctypes
    return lambda: Handle(lib.ctrf_model_free, lib.ctrf_model_edit_topics, *edits)


def evaluate(model: Model, documents: Handle) -> dict[str, float]:
    inputs = model.handle, documents, options({})
    return model.read_figures(Handle(lib.ctrf_figures_free, lib.ctrf_evaluate, *inputs))


def top_words(model: Model, count: int = 10) -> list[list[str]]:
    return [model.top_words(topic, count) for topic in range(model.topic_count)]


class Scorer:
    """A model with a workspace that stays warm."""

    def __init__(self, model: Model, **settings: Any) -> None:
        self._model, self._options = model, options(settings)
        self._result = Handle(lib.ctrf_result_free, lib.ctrf_result_create)
        self._corpus = corpus([])

    def infer(self, documents: Handle) -> None:
        call(lib.ctrf_infer, self._model.handle, documents, self._options, self._result)

    def infer_text(self, text: str) -> None:
        encoded = text.encode()
        lib.ctrf_corpus_clear(self._corpus)
        call(lib.ctrf_corpus_add_text, self._corpus, encoded, len(encoded))
        self.infer(self._corpus)

    def job(self, documents: Handle) -> Callable[[], None]:
        return lambda: self.infer(documents)

    def job_from_texts(self, documents: list[str]) -> Callable[[], None]:
        """As a C program would do it, whose texts lie in one buffer."""
        joined, offsets = pack([text.encode() for text in documents])

        def job() -> None:
            lib.ctrf_corpus_clear(self._corpus)
            call(lib.ctrf_corpus_add_texts, self._corpus, joined, offsets, len(documents))
            self.infer(self._corpus)

        return job

    def summarizing(self, documents: Handle, groups: Any, times: Any) -> Callable[[], None]:
        names = (ctypes.c_char_p * len(groups))(*map(str.encode, groups))
        seconds, model = np.array(times, np.float64), self._model.handle

        def job() -> None:
            summary = Handle(lib.ctrf_summary_free, lib.ctrf_summary_create, model, 0, None)
            self.infer(documents)
            call(
                lib.ctrf_summary_add, summary, model, documents, self._result, names, seconds.ctypes
            )
            call(lib.ctrf_summary_analyze, summary)

        return job

    def predictions(self, count: int) -> Array:
        return copy(lib.ctrf_result_predictions(self._result), np.float64, count)
