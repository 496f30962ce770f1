"""Inference, and the arrays that it gives."""

import weakref
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ._documents import add_documents, content_of, create_corpus
from ._explanation import Explanation, Span, locate
from ._guard import Guard
from ._library import Array, Handle, InputError, call, copy, decode, lib, position, view
from ._model import Model, Ranking
from ._options import Options, Progress, shared_options

# A batch under this size ends too soon to need interrupting, and leaves little memory behind.
_SMALL_BYTES = 1 << 18
_BYTES_PER_DOCUMENT = 64


class _Workspace:
    def __init__(self) -> None:
        self.corpus = create_corpus()
        self.result = Handle(lib.ctrf_result_free, lib.ctrf_result_create)


# Each call takes one for itself, so there are as many as threads have ever called at once.
_idle: list[_Workspace] = []


class Result:
    """What a model says of D documents, with O outputs and K topics. Every array is a new copy."""

    def __init__(
        self,
        model: Model,
        documents: Sequence[Any],
        settings: dict[str, object],
        progress: Progress | None = None,
    ) -> None:
        self.model = model
        self._count = len(documents)
        self._detail = settings["detail"]
        self._documents = () if self._detail == "none" else tuple(documents)
        try:
            workspace = _idle.pop()
        except IndexError:
            workspace = _Workspace()
        self._handle = workspace.result
        size = add_documents(workspace.corpus, documents) + _BYTES_PER_DOCUMENT * len(documents)
        inputs = model.handle, workspace.corpus
        if size < _SMALL_BYTES and progress is None:
            call(lib.ctrf_infer, *inputs, shared_options(**settings).handle, self._handle)
        else:
            options = Options(settings)
            with Guard() as guard:
                options.watch(guard, progress)
                call(lib.ctrf_infer, *inputs, options.handle, self._handle)
        lib.ctrf_corpus_clear(workspace.corpus)
        if size < _SMALL_BYTES:
            weakref.finalize(self, _idle.append, workspace)

    def __reduce__(self) -> str:
        raise TypeError("a Result cannot be copied or pickled; take its arrays")

    def __len__(self) -> int:
        return self._count

    def _by_output(self, getter: Callable[..., int], *shape: int) -> Array:
        return copy(getter(self._handle), np.float64, self._count, len(self.model.outputs), *shape)

    @property
    def errors(self) -> dict[int, str]:
        """Why each document that could not be read was scored as an empty one."""
        statuses = view(lib.ctrf_result_statuses(self._handle), np.int32, self._count)
        failed = statuses.nonzero()[0].tolist()
        return {row: decode(lib.ctrf_result_message(self._handle, row)) for row in failed}

    def raise_errors(self) -> None:
        for row, message in self.errors.items():
            raise InputError(f"row {row}: {message}")

    @property
    def known_words(self) -> Array:
        """D counts. At 0 the rest is only the model's prior."""
        return copy(lib.ctrf_result_known_words(self._handle), np.uint32, self._count)

    @property
    def topics(self) -> Array:
        """D by K shares."""
        address = lib.ctrf_result_topics(self._handle)
        return copy(address, np.float32, self._count, self.model.topic_count)

    @property
    def objectives(self) -> Array:
        """D values of the variational objective."""
        return copy(lib.ctrf_result_objectives(self._handle), np.float64, self._count)

    @property
    def predictions(self) -> Array:
        """D by O responses, or probabilities of the classes in the order of `model.outputs`."""
        return self._by_output(lib.ctrf_result_predictions)

    @property
    def intervals(self) -> Array:
        """D by O by 2 ends of prediction intervals."""
        return self._by_output(lib.ctrf_result_intervals, 2)

    @property
    def scores(self) -> Array:
        """D by O scores, from which the predictions follow."""
        return self._by_output(lib.ctrf_result_scores)

    @property
    def contributions(self) -> Array:
        """D by O by K. With `model.intercepts` they add up to the scores."""
        return self._by_output(lib.ctrf_result_contributions, self.model.topic_count)

    @property
    def effects(self) -> Array:
        """D by O by K: the contributions in the response's own units, such as stars."""
        return self._by_output(lib.ctrf_result_effects, self.model.topic_count)

    def _detailed_row(self, row: int, *levels: str) -> int:
        if self._detail not in levels:
            raise InputError(f"this needs infer(X, detail={levels[0]!r})")
        return range(self._count)[row]

    def token_posteriors(self, row: int) -> Array:
        """Tokens by K probabilities, at detail "full"."""
        row = self._detailed_row(row, "full")
        address = lib.ctrf_result_token_posteriors(self._handle, row)
        shape = lib.ctrf_result_token_count(self._handle, row), self.model.topic_count
        return copy(address, np.float32, *shape)

    def feature_weights(self, row: int) -> Array:
        """Features by K posterior means of their weights in one document, at detail "full"."""
        address = lib.ctrf_result_feature_weights(self._handle, self._detailed_row(row, "full"))
        return copy(address, np.float32, len(self.model.features), self.model.topic_count)

    def _spans(self, unit: str, row: int, output: int) -> tuple[str, list[Span]]:
        """A document's text, and its spans of the `unit` "token" or "sentence"."""

        def get(field: str) -> Any:
            return getattr(lib, f"ctrf_result_{unit}_{field}")(self._handle, row)

        count, outputs = get("count"), len(self.model.outputs)
        spans = view(get("spans"), np.uint32, count, 2)
        text, places = locate(content_of(self._documents[row]), spans)
        topics = view(get("topics"), np.uint32, count).tolist()
        table = view(get("contributions"), np.float32, count, outputs)
        contributions = table[:, output].tolist() if outputs else [0.0] * count
        return text, [
            Span(text[start:end], start, end, topic, contribution)
            for (start, end), topic, contribution in zip(places, topics, contributions, strict=True)
        ]

    def explain(self, row: int, output: str | int | None = None) -> Explanation:
        """One document, at detail "tokens" or "full". `output` is by default the first response,
        or the most probable class."""
        row = self._detailed_row(row, "tokens", "full")
        model, topics = self.model, self.model.topic_count
        number, name, prediction, baseline, effects = 0, None, None, 0.0, np.zeros(topics)
        if model.outputs or output is not None:
            shape = self._count, len(model.outputs)
            predictions = view(lib.ctrf_result_predictions(self._handle), np.float64, *shape)[row]
            if output is None:
                output = int(predictions.argmax()) if model.task == "classes" else 0
            number = position("output", output, model.outputs)
            name, prediction = model.outputs[number], float(predictions[number])
            baseline = float(model.intercepts[number])
            if model.task == "regression":
                baseline = model.link(baseline, number)
            table = view(lib.ctrf_result_effects(self._handle), np.float64, *shape, topics)
            effects = table[row, number].copy()
        shares = view(lib.ctrf_result_topics(self._handle), np.float32, self._count, topics)
        text, tokens = self._spans("token", row, number)
        return Explanation(
            text=text,
            output=name,
            prediction=prediction,
            baseline=baseline,
            effects=effects,
            shares=shares[row].copy(),
            tokens=tokens,
            sentences=self._spans("sentence", row, number)[1],
            model=model,
        )

    def top_sentences(
        self, topic: str | int, count: int = 5, by: Ranking = "probable", output: str | int = 0
    ) -> list[str]:
        """A topic's most typical, praising or damning sentences, at detail "tokens" or "full"."""
        ranked = lib.ctrf_result_top_sentences, self._handle
        pairs = self.model.rank(*ranked, topic, by, output, (count, 2))
        return [self._spans("sentence", row, 0)[1][sentence].text for row, sentence in pairs]
