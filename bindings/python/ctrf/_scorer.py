"""Inference with one model and one set of options, as cheaply as each shape of call allows."""

import ctypes
from collections.abc import Iterator, Mapping
from functools import partial
from operator import add
from typing import Any

from ._contents import create_corpus
from ._documents import Documents
from ._guard import Guard
from ._library import Array, Failure, Handle, encode, lib, renumbered
from ._model import Model
from ._options import Options, Progress

# A batch under this size leaves little memory behind, so its workspace is kept for the next.
_SMALL_BYTES = 1 << 18
# One under this size ends too soon to need interrupting.
_BRIEF_BYTES = 1 << 21
# What a document costs beside its text.
_BYTES_PER_DOCUMENT = 64
# One thread works on a piece that stays in its cache. Several need enough to be worth starting.
_ROWS_ALONE, _ROWS_PER_THREAD = 512, 4096


class Workspace:
    """A corpus and its result. A call takes one for itself, and gives it back when it is done."""

    __slots__ = "_handles", "corpus", "failure", "failure_at", "result", "size"

    def __init__(self) -> None:
        self._handles = create_corpus(), Handle(lib.ctrf_result_free, lib.ctrf_result_create)
        self.failure = Failure()
        # Bare addresses, which ctypes passes fastest.
        self.corpus, self.result = (handle.value for handle in self._handles)
        self.failure_at = ctypes.addressof(self.failure)
        self.size = 0

    @staticmethod
    def take() -> "Workspace":
        try:
            return _idle.pop()
        except IndexError:
            return Workspace()

    def give_back(self) -> None:
        if self.size < _SMALL_BYTES:
            _idle.append(self)


_idle: list[Workspace] = []


class Scorer:
    """Options without callbacks never change, so all threads share a scorer."""

    def __init__(self, model: Model, settings: Mapping[str, Any], labels: Array) -> None:
        """`labels` are the user's own for the model's classes, if it has any."""
        self.model, self.settings, self.labels = model, settings, labels
        self._options = Options(settings).handle
        self._model_at, self._options_at = model.handle.value, self._options.value
        self._variants: dict[tuple[Any, ...], Scorer] = {}

    def variant(
        self, detail: str | None, mentions: bool | None, interval: float | None
    ) -> "Scorer":
        """With these options changed, unless they are None."""
        key = detail, mentions, interval
        if (scorer := self._variants.get(key)) is None:
            changes = zip(("detail", "mentions", "interval"), key, strict=True)
            changed = {name: value for name, value in changes if value is not None}
            scorer = Scorer(self.model, {**self.settings, **changed}, self.labels)
            if interval is None:  # There is no end to its values.
                self._variants[key] = scorer
        return scorer

    def score_text(self, text: str, workspace: Workspace) -> None:
        """A server's usual call, in which every step of Python counts."""
        encoded, corpus, failure = encode(text), workspace.corpus, workspace.failure_at
        workspace.size = size = len(encoded)
        lib.ctrf_corpus_clear(corpus)
        if lib.ctrf_corpus_add_text(corpus, encoded, size, failure):
            raise workspace.failure.exception()
        if size >= _BRIEF_BYTES:
            self._score_watched(workspace, None)
        elif lib.ctrf_infer(self._model_at, corpus, self._options_at, workspace.result, failure):
            raise workspace.failure.exception()

    def score(
        self, documents: Documents, workspace: Workspace, progress: Progress | None = None
    ) -> None:
        lib.ctrf_corpus_clear(workspace.corpus)
        size = documents.add_to(workspace.corpus) + _BYTES_PER_DOCUMENT * len(documents)
        workspace.size = max(workspace.size, size)
        if size >= _BRIEF_BYTES or progress is not None:
            self._score_watched(workspace, progress)
        else:
            self._infer(self._options, workspace)

    def _infer(self, options: Handle, workspace: Workspace) -> None:
        inputs = self.model.handle, workspace.corpus, options
        if lib.ctrf_infer(*inputs, workspace.result, workspace.failure_at):
            raise workspace.failure.exception()

    def _score_watched(self, workspace: Workspace, progress: Progress | None) -> None:
        options = Options(self.settings)
        with Guard() as guard:
            options.watch(guard, progress)
            self._infer(options.handle, workspace)

    def score_in_pieces(
        self, documents: Documents, workspace: Workspace
    ) -> Iterator[tuple[slice, Documents]]:
        """Leaves each piece's result in the workspace in turn, so that memory stays small."""
        count = len(documents)
        threads = lib.ctrf_options_thread_count(self._options) if count > _ROWS_ALONE else 1
        step = _ROWS_ALONE if threads == 1 else threads * _ROWS_PER_THREAD
        if count <= step:
            self.score(documents, workspace)
            yield slice(0, count), documents
            return
        for first in range(0, count, step):
            rows = slice(first, first + step)
            piece = documents.take(rows)
            with renumbered(partial(add, first)):
                self.score(piece, workspace)
            yield rows, piece
