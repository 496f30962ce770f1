"""One document's prediction, taken apart by topic, sentence and word."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple

import numpy as np

from ._library import Array, encode
from ._model import Model

_RAISES, _LOWERS = "22,163,110", "225,70,55"
_TOPICS_SHOWN = 8


class Span(NamedTuple):
    """A token or a sentence: `text` is the explanation's `text[start:end]`."""

    text: str
    start: int
    end: int
    topic: int
    #: Its part of the score.
    contribution: float


def locate(content: Any, spans: Array) -> tuple[str, list[list[int]]]:
    """A document as text, with own tokens parted by spaces, and byte spans as characters of it."""
    if isinstance(content, Mapping):
        content = [word for word, count in content.items() for _ in range(int(count))]
    pieces = [content] if isinstance(content, str) else list(content)
    encoded = [encode(piece) for piece in pieces]
    opens_character = (np.frombuffer(b"".join(encoded), np.uint8) & 0xC0) != 0x80
    places = np.concatenate(([0], np.cumsum(opens_character)))[spans]
    joints = np.cumsum([len(piece) for piece in encoded[:-1]])
    places[:, 0] += np.searchsorted(joints, spans[:, 0], "right")
    places[:, 1] += np.searchsorted(joints, spans[:, 1], "left")
    return " ".join(pieces), places.tolist()


@dataclass(frozen=True, eq=False)
class Explanation:
    """Prints as a table of topics; a notebook also shows the text, coloured."""

    text: str = field(repr=False)
    #: The response or class explained, and its value or probability. None without supervision.
    output: str | None
    prediction: float | None
    #: With the K `effects`, it adds up to a response's prediction, or to a class's score.
    baseline: float
    effects: Array = field(repr=False)
    shares: Array = field(repr=False)
    tokens: list[Span] = field(repr=False)
    sentences: list[Span] = field(repr=False)
    model: Model = field(repr=False)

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
                self.model.label(topic),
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
