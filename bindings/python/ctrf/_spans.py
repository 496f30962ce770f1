"""The tokens, sentences and mentions of a batch: as arrays, as objects and as a data frame."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import numpy as np

from ._contents import Contents
from ._library import Array, position
from ._model import Model

if TYPE_CHECKING:
    import pandas as pd

#: Indexed by the library's polarity plus one.
POLARITIES = ["negative", "neutral", "positive"]


class Span(NamedTuple):
    """A token: `text` is its document's `text[start:end]`."""

    text: str
    start: int
    end: int
    topic: int
    #: Its part of the score.
    contribution: float


class Sentence(NamedTuple):
    """A `Span` with a sentiment from -1 to 1, and a polarity: one of `POLARITIES`."""

    text: str
    start: int
    end: int
    topic: int
    contribution: float
    sentiment: float
    polarity: str


class Mention(NamedTuple):
    """A stretch of text that is about a topic, with the fields of a `Sentence`."""

    text: str
    start: int
    end: int
    topic: int
    contribution: float
    sentiment: float
    polarity: str
    #: From 0 to 1: how surely it is on its topic.
    confidence: float
    #: The topic's name.
    name: str


Unit = TypeVar("Unit", Span, Sentence, Mention)


class Spans(Generic[Unit]):
    """The N spans of D documents. `spans[row]` lists one document's as objects.

    The arrays have an entry for each span, document after document. `start` and `end` count
    characters of the document's text, in which own tokens are parted by spaces.
    """

    #: For sentences and mentions. A polarity is -1, 0 or 1.
    sentiment: Array
    polarity: Array
    #: For mentions.
    confidence: Array

    def __init__(
        self,
        kind: type[Unit],
        gather: Callable[..., Array],
        model: Model,
        contents: Contents,
        outputs: Array,
    ) -> None:
        """`outputs` says for each document which contribution its objects show."""
        self._kind: type[Unit] = kind
        self._model, self._contents, self._outputs = model, contents, outputs
        #: D + 1: a row's spans are those from `offsets[row]` up to `offsets[row + 1]`.
        self.offsets = np.zeros(len(contents) + 1, np.int64)
        gather("count", np.uint32, len(contents)).cumsum(out=self.offsets[1:])
        count = int(self.offsets[-1])
        # Signed, so that differences do not wrap round.
        spans = gather("spans", np.int32, count, 2)
        self.start, self.end = spans.T
        self.topic = gather("topics", np.int32, count)
        #: N by O.
        self.contributions = gather("contributions", np.float32, count, len(model.outputs))
        if kind is not Span:
            self.sentiment = gather("sentiments", np.float32, count)
            self.polarity = gather("polarities", np.int32, count)
        if kind is Mention:
            self.confidence = gather("confidences", np.float32, count)
        for row in contents.rows_of_tokens():
            _part_by_spaces(contents.pieces(row), spans[self._of(row)])

    def _of(self, row: int) -> slice:
        return slice(self.offsets[row], self.offsets[row + 1])

    def __len__(self) -> int:
        return len(self._contents)

    def __iter__(self) -> Iterator[list[Unit]]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, row: int) -> list[Unit]:
        return self.objects(row)

    def __repr__(self) -> str:
        return f"<ctrf.Spans: {len(self.topic)} of {self._kind.__name__} in {len(self)} documents>"

    @cached_property
    def row(self) -> Array:
        """The position in X of each span's document."""
        return np.arange(len(self)).repeat(np.diff(self.offsets))

    def document(self, row: int) -> str:
        """The text that a row's spans index."""
        return " ".join(self._contents.pieces(row))

    def _texts(self, row: int, starts: list[int], ends: list[int]) -> list[str]:
        text = self.document(row)
        return [text[start:end] for start, end in zip(starts, ends, strict=True)]

    @cached_property
    def text(self) -> list[str]:
        """Each span's text. Unlike the arrays, this takes an object for each."""
        texts = []
        for row in np.diff(self.offsets).nonzero()[0].tolist():
            own = self._of(row)
            texts += self._texts(row, self.start[own].tolist(), self.end[own].tolist())
        return texts

    def objects(self, row: int, output: str | int | None = None) -> list[Unit]:
        """With the contributions to `output`: by default the first response, or the row's most
        probable class."""
        row, model = range(len(self))[row], self._model
        number = self._outputs[row] if output is None else position("output", output, model.outputs)
        own = self._of(row)
        starts, ends, topics = (array[own].tolist() for array in (self.start, self.end, self.topic))
        columns: list[Any] = [self._texts(row, starts, ends), starts, ends, topics]
        columns += [
            self.contributions[own, number].tolist() if model.outputs else [0.0] * len(ends)
        ]
        if self._kind is not Span:
            columns += [self.sentiment[own].tolist()]
            columns += [[POLARITIES[sign + 1] for sign in self.polarity[own].tolist()]]
        if self._kind is Mention:
            columns += [self.confidence[own].tolist(), [model.distinct_names[k] for k in topics]]
        # Several times faster than a named tuple's own constructor.
        return list(map(partial(tuple.__new__, self._kind), zip(*columns, strict=True)))

    def to_frame(self, *, text: bool = True) -> "pd.DataFrame":
        """A row for each span. With several outputs, each has a column like "contribution[rooms]".
        For the tokens of a large batch, `text=False` saves most of the time."""
        import pandas as pd

        outputs = self._model.outputs
        columns: dict[str, Any] = {"row": self.row, "start": self.start, "end": self.end}
        if text:
            columns["text"] = pd.Series(self.text, dtype=str)
        columns["topic"] = self.topic
        columns["name"] = pd.Categorical.from_codes(self.topic, self._model.distinct_names)
        if self._kind is not Span:
            columns["sentiment"] = self.sentiment
            columns["polarity"] = pd.Categorical.from_codes(self.polarity + 1, POLARITIES, True)
        if self._kind is Mention:
            columns["confidence"] = self.confidence
        for name, values in zip(outputs, self.contributions.T, strict=True):
            columns["contribution" if len(outputs) == 1 else f"contribution[{name}]"] = values
        return pd.DataFrame(columns)


def _part_by_spaces(tokens: list[str], spans: Array) -> None:
    """The library counts in own tokens laid end to end."""
    joints = np.cumsum([len(token) for token in tokens[:-1]])
    spans[:, 0] += np.searchsorted(joints, spans[:, 0], "right")
    spans[:, 1] += np.searchsorted(joints, spans[:, 1], "left")
