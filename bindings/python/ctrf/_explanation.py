"""One document's prediction, taken apart by topic, sentence and word."""

from functools import cached_property
from html import escape
from typing import Any

import numpy as np

from ._library import Array, InputError
from ._model import Model
from ._spans import Mention, Sentence, Span, Spans

_RAISES, _LOWERS = "22,163,110", "225,70,55"
_TOPICS_SHOWN = 8


class Explanation:
    """Prints as a table of topics; a notebook also shows the text, coloured.

    Its lists are made when first read, from the arrays of its batch.
    """

    def __init__(
        self,
        row: int,
        output: int,
        model: Model,
        predictions: Array,
        effects: Array,
        shares: Array,
        tokens: Spans[Span],
        sentences: Spans[Sentence],
        mentions: Spans[Mention] | None,
    ) -> None:
        self.model = model
        self._row, self._number = row, output if model.outputs else None
        self._tokens, self._sentences, self._mentions = tokens, sentences, mentions
        #: The response or class explained, and its value or probability. None without supervision.
        self.output = model.outputs[output] if model.outputs else None
        self.prediction = float(predictions[row, output]) if model.outputs else None
        #: K of each.
        self.effects: Array = effects[row, output] if model.outputs else np.zeros(model.topic_count)
        self.shares: Array = shares[row]

    @cached_property
    def baseline(self) -> float:
        """With the `effects`, it adds up to a response's prediction, or to a class's score."""
        if self._number is None:
            return 0.0
        score = float(self.model.intercepts[self._number])
        return self.model.link(score, self._number) if self.model.task == "regression" else score

    @cached_property
    def text(self) -> str:
        return self._tokens.document(self._row)

    @cached_property
    def tokens(self) -> list[Span]:
        return self._tokens.objects(self._row, self._number)

    @cached_property
    def sentences(self) -> list[Sentence]:
        return self._sentences.objects(self._row, self._number)

    @cached_property
    def mentions(self) -> list[Mention]:
        if self._mentions is None:
            raise InputError("this needs infer(X, mentions=True)")
        return self._mentions.objects(self._row, self._number)

    def __getstate__(self) -> dict[str, Any]:
        """Its own lists, in place of the whole batch."""
        names = ["text", "tokens", "sentences"] + ["mentions"] * (self._mentions is not None)
        lists = {name: getattr(self, name) for name in names}
        return vars(self) | lists | dict.fromkeys(["_tokens", "_sentences", "_mentions"])

    def __repr__(self) -> str:
        return f"<ctrf.Explanation: {self._heading()}>"

    def _heading(self) -> str:
        if self.prediction is None:
            return "topics"
        if self.model.task == "classes":
            return f"{self.output}: {self.prediction:.0%} probable"
        return f"{self.output}: {self.prediction:.2f}, from a baseline of {self.baseline:.2f}"

    def _rows(self) -> list[tuple[int, str, str, str]]:
        """The topics that matter most: number, effect, share and label."""
        sizes = self.shares if self.output is None else np.abs(self.effects)
        return [
            (
                topic,
                "" if self.output is None else f"{self.effects[topic]:+.2f}",
                f"{self.shares[topic]:.0%}",
                self.model.topic_names[topic],
            )
            for topic in np.argsort(-sizes)[:_TOPICS_SHOWN].tolist()
            if sizes[topic] > 0.03 * sizes.max()
        ]

    def __str__(self) -> str:
        rows = (f"{e:>7} {s:>5}  topic {topic}: {label}" for topic, e, s, label in self._rows())
        return "\n".join([self._heading(), *rows])

    def _marked_text(self) -> str:
        strongest = max((abs(token.contribution) for token in self.tokens), default=0) or 1
        parts, done = [], 0
        for token in self.tokens:
            colour = _RAISES if token.contribution > 0 else _LOWERS
            style = (
                f"background:rgba({colour},{0.55 * abs(token.contribution) / strongest:.2f});"
                f"border-bottom:2px solid {_topic_colour(token.topic)}"
            )
            hint = f"topic {token.topic}, {token.contribution:+.3f}"
            parts.append(_inert(self.text[done : token.start]))
            parts.append(f'<span style="{style}" title="{hint}">{_inert(token.text)}</span>')
            done = token.end
        return "".join(parts) + _inert(self.text[done:])

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td>{effect}</td><td>{share}</td>"
            f'<td style="text-align:left;border-left:6px solid {_topic_colour(topic)}">'
            f"topic {topic}: {_inert(label)}</td></tr>"
            for topic, effect, share, label in self._rows()
        )
        # The classes keep a notebook from reading the text between two dollar signs as TeX.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><b>{_inert(self._heading())}</b>'
            f'<p style="white-space:pre-wrap;line-height:1.9">{self._marked_text()}</p>'
            f"<table>{rows}</table></div>"
        )


def _inert(text: str) -> str:
    return escape(text.encode("utf-8", "replace").decode())


def _topic_colour(topic: int) -> str:
    # Steps of the golden angle keep neighbouring hues apart for any number of topics.
    return f"hsl({topic * 137.5 % 360:.0f},60%,55%)"
