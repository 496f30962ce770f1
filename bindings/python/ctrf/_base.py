"""What the three estimators share."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import NotFittedError

from ._batch import Batch, Stream
from ._explanation import Explanation
from ._guard import Guard
from ._library import Array, FitWarning, Handle, InputError, call, lib, position
from ._model import Figures, Model, Ranking
from ._options import Cluster, Options, Progress, options
from ._result import Result
from ._tables import Columns, column_names, read_documents

Batches = Iterable[Any] | Callable[[], Iterable[Any]]
_LEFT_OUT = "rows left out for want of text or a response"
_METHODS = ["mle", "maxmargin"]


class Estimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """X holds one document a row: text, a list of tokens, word counts or a `ctrf.Document`.

    If X is a data frame, `text` names its text columns and `features` those that are document
    features. Any other keyword is one of `ctrf.options()`; None leaves its default.
    """

    model_: Model

    def __init__(
        self,
        topics: int | Literal["auto"] | None = None,
        *,
        method: Literal["mle", "maxmargin"] = "mle",
        text: Columns = None,
        features: Columns = None,
        **options: Any,
    ) -> None:
        self.topics = topics
        self.method = method
        self.text = text
        self.features = features
        self._options = options

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {**super().get_params(deep), **self._options}

    def set_params(self, **params: Any) -> Self:
        for key in (params.keys() & options().keys()) - {"topics"}:
            self._options = {**self._options, key: params.pop(key)}
        super().set_params(**params)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        tags.input_tags.two_d_array = False
        return tags

    @property
    def _model(self) -> Model:
        if "model_" not in self.__dict__:
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit first")
        return self.model_

    @property
    def _n_features_out(self) -> int:
        return self._model.topic_count

    def _documents(self, X: Any, known: Model | None) -> list[Any]:
        return read_documents(X, self.text, self.features, known.features if known else [])

    def _batch(self, X: Any, y: Any, known: Model | None) -> Batch:
        """Reads `y`, in which unnamed responses are those of the model `known`."""
        return Batch(self._documents(X, known))

    def _test_batch(self, X: Any, y: Any) -> Batch:
        batch = self._batch(X, y, self._model)
        for name in batch.responses:
            position("response", name, self._model.outputs)
        return batch

    def _split(self, item: Any) -> tuple[Any, Any]:
        """An item of a stream as X and y."""
        if not isinstance(item, tuple) or len(item) != 2:
            raise InputError("each batch must be a pair (X, y)")
        return item[0], item[1]

    def _adopt(self, model: Model, y: Any) -> None:
        """Takes a fitted model. `y` shows what the user's responses or labels look like."""
        self.model_ = model

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        warm_start: "Estimator | Model | None" = None,
        progress: Progress | None = None,
        cluster: Cluster | None = None,
    ) -> Self:
        """Rows without text, or without any response, are left out with a `FitWarning`.

        Topics keep the numbers that they have in `warm_start`; pass all the rows, or the new ones
        alone. `progress(stage, fraction)` may raise to cancel. With `cluster`, every process passes
        its own rows and gets the same model.
        """
        return self._fit(lambda: [(X, y)], False, warm_start, progress, cluster)

    def fit_stream(
        self,
        batches: Batches,
        *,
        warm_start: "Estimator | Model | None" = None,
        progress: Progress | None = None,
        cluster: Cluster | None = None,
    ) -> Self:
        """Like `fit`, for data larger than memory, which it may read several times.

        `batches` can be iterated again and again, or is a function that starts a new pass. Each
        item is a pair (X, y) of about a thousand rows; for a `TopicModel`, X alone.
        """
        if isinstance(batches, Iterator):
            raise InputError("an iterator can be read only once; pass a function that makes one")

        def pairs() -> Iterator[tuple[Any, Any]]:
            return map(self._split, batches() if callable(batches) else batches)

        return self._fit(pairs, True, warm_start, progress, cluster)

    def _fit(
        self,
        pairs: Callable[[], Iterable[tuple[Any, Any]]],
        streamed: bool,
        start: "Estimator | Model | None",
        progress: Progress | None,
        cluster: Cluster | None,
    ) -> Self:
        fit = (lib.ctrf_fit_mle, lib.ctrf_fit_maxmargin)[position("method", self.method, _METHODS)]
        columns = "\n".join(column_names(self.text))
        noted = None if columns in ("", "text") else columns
        settings = Options({"text_columns": noted, **self._options, "topics": self.topics})
        previous = start._model if isinstance(start, Estimator) else start
        if previous is not None:
            call(lib.ctrf_options_set_start, settings.handle, previous.handle)
        left_out, example = 0, None

        def batches() -> Iterator[Batch]:
            nonlocal left_out, example
            skipped = 0
            for X, y in pairs():
                given = self._batch(X, y, previous)
                batch = given.complete()
                skipped += len(given.documents) - len(batch.documents)
                if batch.documents:
                    example = y
                yield batch
            left_out = skipped

        guard = Guard()
        settings.watch(guard, progress)
        if cluster is not None:
            settings.join(guard, cluster)
        # In a cluster even rows in memory are read from inside the fit, so that a bad row on one
        # rank stops the others, which would wait for it for ever.
        if streamed or cluster is not None:
            stream = Stream(batches, guard)
            corpus = stream.corpus
        else:
            [corpus] = map(Batch.corpus, batches())
        try:
            with guard:
                model = Model(fit, corpus, settings.handle)
        except InputError as error:
            if left_out:
                error.add_note(f"Documents are numbered without the {_LEFT_OUT} ({left_out}).")
            raise
        self._adopt(model, example)
        notes = left_out and f"{_LEFT_OUT}: {left_out}"
        for note in filter(None, (notes, model.warning)):
            warnings.warn(str(note), FitWarning, stacklevel=3)
        return self

    def infer(
        self,
        X: Any,
        detail: Literal["none", "tokens", "full"] = "none",
        *,
        interval: float | None = None,
        progress: Progress | None = None,
    ) -> Result:
        """Everything that the model says of X, from one pass."""
        return self._infer(self._documents(X, self._model), detail, interval, progress)

    def _infer(
        self,
        documents: list[Any],
        detail: str = "none",
        interval: float | None = None,
        progress: Progress | None = None,
    ) -> Result:
        settings = {
            "threads": self._options.get("threads"),
            "interval": self._options.get("interval") if interval is None else interval,
            "detail": detail,
        }
        return Result(self._model, documents, settings, progress)

    def _strict(self, X: Any, interval: float | None = None) -> Result:
        """For calls that return bare arrays, which have no place for a document's error."""
        result = self._infer(self._documents(X, self._model), "none", interval)
        result.raise_errors()
        return result

    def transform(self, X: Any) -> Array:
        """Rows by topics: the shares."""
        return self._strict(X).topics

    def explain(self, document: Any, output: str | int | None = None) -> Explanation:
        """One document, or a data frame of one row, by topic, sentence and word."""
        X = document if hasattr(document, "columns") else [document]
        documents = self._documents(X, self._model)
        if len(documents) != 1:
            raise InputError(f"explain takes one row, not {len(documents)}")
        result = self._infer(documents, "tokens")
        result.raise_errors()
        return result.explain(0, output)

    def top_words(
        self, topic: str | int, count: int = 10, by: Ranking = "probable", output: str | int = 0
    ) -> list[str]:
        """A topic's best words. `output` is the response or class that they praise or damn."""
        return self._model.top_words(topic, count, by, output)

    def evaluate(self, X: Any, y: Any = None, *, progress: Progress | None = None) -> Figures:
        """Accuracy, coherence and likelihood on rows that the model was not fitted to."""
        model = self._model
        batch = Batch(self._documents(X, self._model)) if y is None else self._test_batch(X, y)
        corpus = batch.complete().corpus()
        settings = Options({key: self._options.get(key) for key in ("threads", "interval")})
        with Guard() as guard:
            settings.watch(guard, progress)
            inputs = model.handle, corpus, settings.handle
            figures = Handle(lib.ctrf_figures_free, lib.ctrf_evaluate, *inputs)
        return model.read_figures(figures)

    def to_pyldavis(self, X: Any) -> dict[str, Any]:
        """The arguments of `pyLDAvis.prepare`. It counts from 1: its topic k + 1 is topic k."""
        model, result = self._model, self._strict(X)

        def distributions(rows: Array) -> Array:
            exact = rows.astype(np.float64)
            return exact / exact.sum(axis=1, keepdims=True)  # type: ignore[no-any-return]

        return {
            "topic_term_dists": distributions(model.word_probabilities),
            "doc_topic_dists": distributions(result.topics),
            "doc_lengths": result.known_words.astype(np.int64),
            "vocab": list(model.words),
            "term_frequency": model.word_frequencies.astype(np.float64),
            "sort_topics": False,
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model file that `ctrf.load`, the command and the C library read."""
        self._model.save(path)
