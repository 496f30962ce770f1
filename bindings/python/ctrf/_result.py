"""What inference gives."""

import ctypes
import warnings
from collections import Counter
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike

from ._contents import Contents, Listed
from ._documents import Documents
from ._explanation import Explanation
from ._library import (
    Array,
    InputError,
    UnseenWarning,
    call,
    copy,
    decode,
    lib,
    position,
    view,
)
from ._model import Ranking
from ._options import Progress
from ._scorer import Scorer, Workspace
from ._spans import Mention, Sentence, Span, Spans, Unit

Field = Literal["predictions", "intervals", "topics"]
_UNSEEN_SHOWN = 5
_STATUS_AT = ctypes.c_int32.from_address
# Were a workspace garbage along with its result, its handles would be freed as it is given back.
_in_use: set[Workspace] = set()


def _errors(result: object, count: int) -> dict[int, str]:
    failed = view(lib.ctrf_result_statuses(result), np.int32, count).nonzero()[0].tolist()
    return {row: decode(lib.ctrf_result_message(result, row)) for row in failed}


def _unseen(result: object, count: int) -> list[str]:
    counts = view(lib.ctrf_result_unseen_counts(result), np.uint32, count)
    return [
        decode(lib.ctrf_result_unseen_feature(result, row, i))
        for row in counts.nonzero()[0].tolist()
        for i in range(counts[row])
    ]


class Faults:
    """For calls whose answer has no place for what went wrong with a row."""

    def __init__(self) -> None:
        self._unseen: list[str] = []

    def check(self, result: object, rows: slice, count: int) -> None:
        for row, message in _errors(result, count).items():
            raise InputError.at(rows.start + row, message)
        self._unseen += _unseen(result, count)

    def warn(self) -> None:
        if self._unseen:
            counts = Counter(self._unseen)
            shown = [f"{name!r} ({rows})" for name, rows in counts.most_common(_UNSEEN_SHOWN)]
            more = f" and {len(counts) - len(shown)} more" if len(counts) > len(shown) else ""
            message = f"the model never saw, and ignores: {', '.join(shown)}{more}"
            warnings.warn(message, UnseenWarning, stacklevel=5)


def read_array(scorer: Scorer, documents: Documents, field: Field) -> Array:
    """One of a `Result`'s arrays, without holding the others for the whole batch."""
    outputs = len(scorer.model.outputs)
    shape = {"predictions": [outputs], "intervals": [outputs, 2]}.get(field)
    dtype: DTypeLike = np.float64 if shape else np.float32
    shape = shape or [scorer.model.topic_count]
    values = np.empty((len(documents), *shape), dtype)
    getter, workspace, faults = getattr(lib, f"ctrf_result_{field}"), Workspace.take(), Faults()
    for rows, piece in scorer.score_in_pieces(documents, workspace):
        faults.check(workspace.result, rows, len(piece))
        values[rows] = view(getter(workspace.result), dtype, len(piece), *shape)
    workspace.give_back()
    faults.warn()
    return values


def predict_text(scorer: Scorer, text: str) -> Array:
    """One row of O predictions."""
    workspace = Workspace.take()
    scorer.score_text(text, workspace)
    result = workspace.result
    if _STATUS_AT(lib.ctrf_result_statuses(result)):
        Faults().check(result, slice(0, 1), 1)
    values = copy(lib.ctrf_result_predictions(result), np.float64, 1, len(scorer.model.outputs))
    workspace.give_back()
    return values


class Result:
    """What a model says of D documents, with O outputs and K topics. Every array is a new copy."""

    def __init__(
        self, scorer: Scorer, documents: Documents | str, progress: Progress | None = None
    ) -> None:
        self.model, self._settings, self._labels = scorer.model, scorer.settings, scorer.labels
        self._workspace = workspace = Workspace.take()
        _in_use.add(workspace)
        self._handle = workspace.result
        self._contents: Contents
        if isinstance(documents, str):
            self._count, self._contents = 1, Listed([documents])
            scorer.score_text(documents, workspace)
        else:
            # A copy, since the caller's list may change before spans are asked for.
            self._count, self._contents = len(documents), documents.contents.take(slice(None))
            scorer.score(documents, workspace, progress)

    def __del__(self) -> None:
        if workspace := self.__dict__.get("_workspace"):
            _in_use.remove(workspace)
            workspace.give_back()

    def __reduce__(self) -> str:
        raise TypeError("a Result cannot be copied or pickled; take its arrays")

    def __len__(self) -> int:
        return self._count

    def _by_output(self, getter: Callable[..., int], *shape: int) -> Array:
        return copy(getter(self._handle), np.float64, self._count, len(self.model.outputs), *shape)

    @property
    def errors(self) -> dict[int, str]:
        """Why each document that could not be read was scored as an empty one."""
        return _errors(self._handle, self._count)

    def raise_errors(self) -> None:
        for row, message in self.errors.items():
            raise InputError.at(row, message)

    @property
    def unseen_features(self) -> dict[str, int]:
        """Features that the model never saw and so ignored, such as "hotel=West", each with its
        number of rows; the commonest first."""
        return dict(Counter(_unseen(self._handle, self._count)).most_common())

    def report_faults(self) -> None:
        """Raises the first of `errors`, and warns of `unseen_features`."""
        faults = Faults()
        faults.check(self._handle, slice(0, None), self._count)
        faults.warn()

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
    def classes(self) -> Array:
        """D most probable classes, as a classifier's `predict` gives them."""
        best = copy(lib.ctrf_result_classes(self._handle), np.uint32, self._count)
        return self._labels.take(best)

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

    def _require_detail(self, *levels: str) -> None:
        if self._settings.get("detail") not in levels:
            raise InputError(f"this needs infer(X, detail={levels[0]!r})")

    def token_posteriors(self, row: int) -> Array:
        """Tokens by K probabilities, at detail "full"."""
        self._require_detail("full")
        row = range(self._count)[row]
        address = lib.ctrf_result_token_posteriors(self._handle, row)
        shape = lib.ctrf_result_token_count(self._handle, row), self.model.topic_count
        return copy(address, np.float32, *shape)

    def feature_weights(self, row: int) -> Array:
        """Features by K posterior means of their weights in one document, at detail "full"."""
        self._require_detail("full")
        address = lib.ctrf_result_feature_weights(self._handle, range(self._count)[row])
        return copy(address, np.float32, len(self.model.features), self.model.topic_count)

    def _gather(self, unit: str, field: str, dtype: DTypeLike, *shape: int) -> Array:
        values = np.empty(shape, dtype)
        if values.size:
            array = f"{unit}_{field}".encode(), self._workspace.corpus
            room = values.ctypes.data, values.size
            call(lib.ctrf_result_gather, self._handle, *array, *room)
        return values

    @cached_property
    def _leading_outputs(self) -> Array:
        """For each row, the first response or the most probable class."""
        if self.model.task == "classes":
            return copy(lib.ctrf_result_classes(self._handle), np.uint32, self._count)
        return np.zeros(self._count, np.uint32)

    def _spans(self, kind: type[Unit], unit: str) -> Spans[Unit]:
        gather = partial(self._gather, unit)
        return Spans(kind, gather, self.model, self._contents, self._leading_outputs)

    @cached_property
    def tokens(self) -> Spans[Span]:
        """At detail "tokens" or "full"."""
        self._require_detail("tokens", "full")
        return self._spans(Span, "token")

    @cached_property
    def sentences(self) -> Spans[Sentence]:
        """At detail "tokens" or "full"."""
        self._require_detail("tokens", "full")
        return self._spans(Sentence, "sentence")

    @cached_property
    def mentions(self) -> Spans[Mention]:
        """The stretches of text that are about a topic, with `mentions=True`."""
        if not self._settings.get("mentions"):
            raise InputError("this needs infer(X, mentions=True)")
        return self._spans(Mention, "mention")

    @cached_property
    def _explained(self) -> tuple[Any, ...]:
        """The arguments that all the rows' explanations share."""
        mentions = self.mentions if self._settings.get("mentions") else None
        arrays = self.predictions, self.effects, self.topics
        return self.model, *arrays, self.tokens, self.sentences, mentions

    def explain(self, row: int, output: str | int | None = None) -> Explanation:
        """One document, at detail "tokens" or "full". `output` is by default the first response,
        or the most probable class."""
        row = range(self._count)[row]
        if output is None:
            return Explanation(row, int(self._leading_outputs[row]), *self._explained)
        return Explanation(row, position("output", output, self.model.outputs), *self._explained)

    def top_sentences(
        self, topic: str | int, count: int = 5, by: Ranking = "probable", output: str | int = 0
    ) -> list[str]:
        """A topic's most typical, praising or damning sentences, at detail "tokens" or "full"."""
        ranked = lib.ctrf_result_top_sentences, self._handle
        pairs = self.model.rank(*ranked, topic, by, output, (count, 2))
        return [self.sentences[row][sentence].text for row, sentence in pairs]
