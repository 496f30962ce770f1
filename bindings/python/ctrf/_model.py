"""A fitted model's words, parameters and file."""

import ctypes
import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from ._library import Array, Handle, c_string, call, copy, decode, lib, position, read_string
from ._tables import column_names

if TYPE_CHECKING:
    import pandas as pd

Ranking = Literal["probable", "distinctive", "praising", "damning"]
RANKINGS = ["probable", "distinctive", "praising", "damning"]
FEATURE_KINDS = ["token", "link", "document"]
Figures = dict[str, float]
#: A name or a number.
Topic = str | int
Topics = Topic | Iterable[Topic] | None
_WORDS_SAMPLED = 100
#: CTRF_STABLE.
_STABLE = 0.7


def distinct(names: list[str]) -> list[str]:
    """Topics' names for an index or columns: one that is repeated takes its topic's number."""
    return [name if names.index(name) == k else f"{name} ({k})" for k, name in enumerate(names)]


class Model:
    """What a fit made: an estimator's `model_`. It never changes, and threads may share it.

    K is the number of topics, O of outputs (responses or classes), V of words and F of features.
    """

    def __init__(self, make: Callable[..., int], *arguments: object) -> None:
        self.handle = handle = Handle(lib.ctrf_model_free, make, *arguments)
        self.task: str = ("unsupervised", "regression", "classes")[lib.ctrf_model_task(handle)]
        self.topic_count: int = lib.ctrf_model_topic_count(handle)
        #: The user's, from `seed_words` or an edit, or else made of the topic's words.
        self.topic_names = self._names(lib.ctrf_model_topic_name, lib.ctrf_model_topic_count)
        self.outputs = self._names(lib.ctrf_model_output_name, lib.ctrf_model_output_count)
        self.features = self._names(lib.ctrf_model_feature_name, lib.ctrf_model_feature_count)

    def _names(self, name: Callable[..., bytes], count: Callable[..., int]) -> list[str]:
        return [decode(name(self.handle, i)) for i in range(count(self.handle))]

    def _rows(self, row: Callable[..., int], count: int, *shape: int) -> Array:
        rows = [copy(row(self.handle, i), np.float32, *shape) for i in range(count)]
        return np.array(rows, np.float32).reshape(count, *shape)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        return cls(lib.ctrf_model_load, c_string(os.fsencode(path)))

    def save(self, path: str | os.PathLike[str]) -> None:
        call(lib.ctrf_model_save, self.handle, c_string(os.fsencode(path)))

    @classmethod
    def from_bytes(cls, saved: bytes) -> Self:
        return cls(lib.ctrf_model_load_memory, bytes(saved), len(saved))

    def to_bytes(self) -> bytes:
        saved = ctypes.create_string_buffer(lib.ctrf_model_saved_size(self.handle))
        call(lib.ctrf_model_save_memory, self.handle, saved, len(saved))
        return saved.raw

    def __reduce__(self) -> tuple[Callable[[bytes], Self], tuple[bytes]]:
        return self.from_bytes, (self.to_bytes(),)

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<ctrf.Model: {self.task}, {self.topic_count} topics, outputs {self.outputs}>"

    def option(self, key: str) -> str | None:
        """An option's value in the fit, or None if it leaves no trace in the model."""
        value = lib.ctrf_model_option(self.handle, c_string(key))
        return None if value is None else decode(value)

    def option_is_builtin(self, key: str) -> bool:
        """Whether the library supplied the value, such as the stop words of the fit's language."""
        return bool(lib.ctrf_model_option_is_builtin(self.handle, c_string(key)))

    @property
    def method(self) -> str:
        return "maxmargin" if self.figures.get("maxmargin") else "mle"

    @cached_property
    def text_columns(self) -> list[str]:
        """The columns of a table that held the text; none if they were not named."""
        return (self.option("text_columns") or "").splitlines()

    @cached_property
    def feature_columns(self) -> list[str]:
        """The columns of a table that held document features. A category is "column=value"."""
        features = zip(self.features, self.feature_kinds, strict=True)
        return list(
            dict.fromkeys(f.partition("=")[0] for f, kind in features if kind == "document")
        )

    @cached_property
    def input_form(self) -> dict[str, Any]:
        """What the package noted of the fit's labels and count matrix."""
        noted: dict[str, Any] = json.loads(self.option("input_form") or "{}")
        return noted

    @cached_property
    def knows_numbered_words(self) -> bool:
        """Whether its commonest words are named as a count matrix's columns are."""
        first = range(min(lib.ctrf_model_word_count(self.handle), _WORDS_SAMPLED))
        return any(re.fullmatch(r"w\d+", self.word(number)) for number in first)

    @cached_property
    def distinct_names(self) -> list[str]:
        return distinct(self.topic_names)

    def word(self, number: int) -> str:
        return decode(read_string(lib.ctrf_model_word, self.handle, number))

    @cached_property
    def words(self) -> list[str]:
        """The V words that topics are made of, most frequent first."""
        return [self.word(number) for number in range(lib.ctrf_model_word_count(self.handle))]

    @property
    def word_frequencies(self) -> Array:
        """V counts in the training documents."""
        return copy(lib.ctrf_model_word_frequencies(self.handle), np.float32, len(self.words))

    @property
    def word_probabilities(self) -> Array:
        """K by V: each topic's distribution over words."""
        address = lib.ctrf_model_word_probabilities(self.handle)
        return copy(address, np.float32, len(self.words), self.topic_count).T

    @property
    def topic_shares(self) -> Array:
        """K mean shares in the training documents."""
        return copy(lib.ctrf_model_topic_shares(self.handle), np.float32, self.topic_count)

    @property
    def topic_stabilities(self) -> Array:
        """K figures from 0 to 1: how well the fit found each topic again in halves of its rows.
        NaN where that was not measured, as for a named topic."""
        return copy(lib.ctrf_model_topic_stabilities(self.handle), np.float32, self.topic_count)

    @property
    def topic_effects(self) -> Array:
        """O by K: what each topic cost or earned in the mean training document."""
        return self._rows(lib.ctrf_model_topic_effects, len(self.outputs), self.topic_count)

    @property
    def topic_weights(self) -> Array:
        """O by K: the weights of the topic shares in each score."""
        return self._rows(lib.ctrf_model_topic_weights, len(self.outputs), self.topic_count)

    @property
    def intercepts(self) -> Array:
        """O constants, which with a document's contributions add up to its scores."""
        outputs = range(len(self.outputs))
        return np.array([lib.ctrf_model_intercept(self.handle, output) for output in outputs])

    @property
    def feature_kinds(self) -> list[str]:
        """For each feature: "token", "link" or "document"."""
        features = range(len(self.features))
        return [FEATURE_KINDS[lib.ctrf_model_feature_kind(self.handle, f)] for f in features]

    @property
    def feature_means(self) -> Array:
        """F by K: the prior means of the standardised features' weights."""
        return self._rows(lib.ctrf_model_feature_mean, len(self.features), self.topic_count)

    @property
    def feature_covariances(self) -> Array:
        """F by K by K."""
        shape = len(self.features), self.topic_count, self.topic_count
        return self._rows(lib.ctrf_model_feature_covariance, *shape)

    @property
    def figures(self) -> Figures:
        """How the fit went, with its held-out scores."""
        return self.read_figures(lib.ctrf_model_figures(self.handle))

    @property
    def stop_reason(self) -> str:
        reason: int = lib.ctrf_model_stop_reason(self.handle)
        return ("converged", "max_rounds", "checkpoint")[reason]

    @property
    def warning(self) -> str:
        """Why the fit is of little use, or "" if all is well."""
        return decode(lib.ctrf_model_warning(self.handle))

    def histogram(self, output: str | int = 0) -> Array:
        """The training responses, copies aside: rows of a lowest value, a highest and a count."""
        which = self.handle, position("output", output, self.outputs)
        rows = lib.ctrf_model_histogram_size(*which)
        return copy(lib.ctrf_model_histogram(*which), np.float64, rows, 3)

    def link(self, score: float, output: str | int = 0) -> float:
        """The response that follows from a score."""
        number = position("output", output, self.outputs)
        return float(lib.ctrf_model_link(self.handle, number, score))

    @property
    def topic_targets(self) -> list[int]:
        """For each topic, the one that it is merged into, or else itself."""
        return [lib.ctrf_model_topic_target(self.handle, k) for k in range(self.topic_count)]

    @property
    def hidden_topics(self) -> list[int]:
        """Those that are hidden or merged into another, and so have no mentions."""
        return [k for k in range(self.topic_count) if lib.ctrf_model_topic_hidden(self.handle, k)]

    def edit_topics(
        self,
        *,
        rename: Mapping[Topic, str] | None = None,
        merge: Mapping[Topic, Topic] | None = None,
        hide: Topics = None,
        restore: Topics = None,
    ) -> Self:
        """A copy with the same predictions. A topic is its number, or its name before this edit.

        `merge` maps a topic to the one that takes it in. `restore` undoes merging and hiding.
        """
        number = self.topic_number
        names = (ctypes.c_char_p * self.topic_count)()
        targets, hidden = np.full((2, self.topic_count), -1, np.int32)
        for topic in map(number, column_names(restore)):
            targets[topic], hidden[topic] = topic, 0
        for renamed, name in (rename or {}).items():
            names[number(renamed)] = c_string(name)
        for merged, target in (merge or {}).items():
            targets[number(merged)] = number(target)
        hidden[list(map(number, column_names(hide)))] = 1
        edits = self.handle, names, targets.ctypes, hidden.ctypes
        return type(self)(lib.ctrf_model_edit_topics, *edits)

    def topic_number(self, topic: Topic) -> int:
        return position("topic", topic, self.distinct_names)

    def describe_topics(self, words: int = 5) -> "pd.DataFrame":
        """A row for each topic that is not hidden, by number. With several outputs, each has a
        column like "effect[rooms]"."""
        import pandas as pd

        stabilities = self.topic_stabilities
        columns = {"name": self.distinct_names, "share": self.topic_shares}
        columns |= {"stability": stabilities, "unstable": stabilities < _STABLE}
        for output, effects in zip(self.outputs, self.topic_effects, strict=True):
            columns["effect" if len(self.outputs) == 1 else f"effect[{output}]"] = effects
        frame = pd.DataFrame(columns).drop(index=self.hidden_topics).rename_axis("topic")
        return frame.assign(words=[self.top_words(topic, words) for topic in frame.index])

    def top_words(
        self, topic: str | int, count: int = 10, by: Ranking = "probable", output: str | int = 0
    ) -> list[str]:
        """A topic's best words. `output` is the one that they praise or damn."""
        best = self.rank(lib.ctrf_model_top_words, self.handle, topic, by, output, (count,))
        return [self.word(number) for number in best]

    def rank(
        self,
        function: Callable[..., int],
        owner: object,
        topic: str | int,
        by: Ranking,
        output: str | int,
        shape: tuple[int, ...],
    ) -> list[Any]:
        """Calls one of the library's two ranking functions."""
        best, found = np.empty(shape, np.uint32), ctypes.c_size_t()
        what = (
            self.topic_number(topic),
            position("ranking", by, RANKINGS),
            position("output", output, self.outputs or [""]),
        )
        call(function, owner, *what, best.ctypes, len(best), ctypes.byref(found))
        return list(best[: found.value].tolist())

    def read_figures(self, figures: object) -> Figures:
        """With several outputs, a figure about one of them is named like "r2[rooms]"."""
        named = {}
        for figure in range(lib.ctrf_figures_count(figures)):
            name = decode(lib.ctrf_figures_name(figures, figure))
            output = lib.ctrf_figures_output(figures, figure)
            if output >= 0 and len(self.outputs) > 1:
                name += f"[{self.outputs[output]}]"
            named[name] = lib.ctrf_figures_value(figures, figure)
        return named
