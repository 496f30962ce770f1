"""What the three estimators share."""

import os
import warnings
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.exceptions import NotFittedError

from ._batch import Batch, TrainingData
from ._counts import Counts, Layout
from ._documents import Documents, read_documents
from ._explanation import Explanation
from ._fitting import fit_model
from ._guard import Guard
from ._guides import add_examples, vectors_file
from ._library import Array, FitWarning, Handle, InputError, lib, position, renumbered
from ._model import Figures, Model, Ranking, Topic, Topics
from ._options import Cluster, Options, Progress
from ._parameters import OPTIONS, Parameters
from ._pooling import pool, read_times
from ._result import Field, Result, predict_text, read_array
from ._scorer import Scorer
from ._summary import Summary
from ._tables import column_names, column_of, frame_columns

if TYPE_CHECKING:
    import pandas as pd

Batches = Iterable[Any] | Callable[[], Iterable[Any]]
Detail = Literal["none", "tokens", "full"]

# Kept outside the estimators, whose attributes are pickled, and must not change as they predict.
_scorers: "weakref.WeakKeyDictionary[Estimator, Scorer]" = weakref.WeakKeyDictionary()


class Estimator(TransformerMixin, Parameters):  # type: ignore[misc]
    """X holds one document a row: text, a list of tokens, word counts or a `ctrf.Document`.

    If X is a data frame, `text` names its text columns and `features` those that are document
    features. Any other keyword is one of `ctrf.options()`; None leaves its default.
    """

    model_: Model
    _TASK: ClassVar[str]

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        _scorers.pop(self, None)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        given = tags.input_tags
        given.string = given.sparse = given.allow_nan = True
        # Together these say that a matrix holds whole numbers from 0 up.
        given.categorical = given.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return "model_" in vars(self)

    @property
    def _model(self) -> Model:
        if "model_" not in vars(self):
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit first")
        return self.model_

    @property
    def _scorer(self) -> Scorer:
        if (scorer := _scorers.get(self)) is None:
            model = self._model
            # Those that a model keeps are the fit's, and so are all that hold text.
            settings = {
                key: value
                for key, value in self._settings(fitting=False).items()
                if OPTIONS[key].type != "text" and model.option(key) is None
            }
            scorer = _scorers[self] = Scorer(model, settings, self._labels())
        return scorer

    # Reading X and y

    def _documents(self, X: Any, known: Model | None, layout: Layout | None) -> Documents:
        """The model `known` supplies the columns that `text` and `features` leave unsaid."""
        text, features = column_names(self.text), column_names(self.features)
        if known is not None and frame_columns(X) is not None:
            text = known.text_columns if self.text is None else text
            features = known.feature_columns if self.features is None else features
        documents = read_documents(X, text, features, known.features if known else [])
        if layout is not None:
            documents.contents = layout.conform(documents.contents, type(self).__name__)
        return documents

    def _test_documents(self, X: Any) -> Documents:
        return self._documents(X, self._model, self._layout)

    @property
    def _layout(self) -> Layout:
        return Layout.of(self._model, vars(self).get("feature_names_in_"))

    def _is_one_text(self, X: Any) -> bool:
        return (
            type(X) is list
            and len(X) == 1
            and type(X[0]) is str
            and self.features is None
            and "n_features_in_" not in self.__dict__
        )

    def _batch(self, documents: Documents, y: Any, known: Model | None) -> Batch:
        """Reads `y`, in which unnamed responses are those of the model `known`."""
        return Batch(documents)

    def _training_batch(self, documents: Documents, y: Any, known: Model | None) -> Batch:
        return self._batch(documents, y, known)

    def _test_batch(self, X: Any, y: Any) -> Batch:
        batch = self._batch(self._test_documents(X), y, self._model)
        for name in batch.responses:
            position("response", name, self._model.outputs)
        return batch

    def _split(self, item: Any) -> tuple[Any, ...]:
        """An item of a stream as X, y and the weights."""
        if not isinstance(item, tuple) or len(item) not in (2, 3):
            raise InputError("each batch must be a pair (X, y), or (X, y, sample_weight)")
        return (*item, None)[:3]

    # Fitting

    def _adopt(self, model: Model, classes: dict[str, Any], words: Any = None) -> None:
        """Takes a fitted model, with the user's own labels and the names of a matrix's columns."""
        self.model_ = model
        for name in "n_features_in_", "feature_names_in_":
            self.__dict__.pop(name, None)
        if width := model.input_form.get("columns"):
            self.n_features_in_ = width
        if words is not None:
            self.feature_names_in_ = np.array(words, object)

    def fit(
        self,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        *,
        warm_start: "Source | None" = None,
        progress: Progress | None = None,
        cluster: Cluster | None = None,
    ) -> Self:
        """Rows without text are left out with a `FitWarning`; those without a response still teach
        the topics.

        Topics keep the numbers that they have in `warm_start`; pass all the rows, or the new ones
        alone. `progress(stage, fraction)` may raise to cancel. With `cluster`, every process passes
        its own rows and gets the same model.
        """
        item = _lasting(X), _lasting(y), _lasting(sample_weight)
        return self._fit(lambda: [item], False, warm_start, progress, cluster)

    def partial_fit(self, X: Any, y: Any = None, *, sample_weight: Any = None) -> Self:
        """Fits the first rows, and adds later ones to what the model knows."""
        if not self.__sklearn_is_fitted__():
            return self.fit(X, y, sample_weight)
        item = _lasting(X), _lasting(y), _lasting(sample_weight)
        return self._fit(lambda: [item], False, self, None, None, warm_documents="new")

    def fit_transform(self, X: Any, y: Any = None, **arguments: Any) -> Array:
        X = _lasting(X)
        return self.fit(X, y, **arguments).transform(X)

    def fit_stream(
        self,
        batches: Batches,
        *,
        warm_start: "Source | None" = None,
        progress: Progress | None = None,
        cluster: Cluster | None = None,
    ) -> Self:
        """Like `fit`, for data larger than memory, which it may read several times.

        `batches` can be iterated again and again, or is a function that starts a new pass. Each
        item is a pair (X, y) of about a thousand rows, or (X, y, sample_weight); for
        a `TopicModel`, X alone.
        """
        if isinstance(batches, Iterator):
            raise InputError("an iterator can be read only once; pass a function that makes one")

        def items() -> Iterator[tuple[Any, ...]]:
            return map(self._split, batches() if callable(batches) else batches)

        return self._fit(items, True, warm_start, progress, cluster)

    def _fit(
        self,
        items: Callable[[], Iterable[tuple[Any, ...]]],
        streamed: bool,
        start: "Source | None",
        progress: Progress | None,
        cluster: Cluster | None,
        **defaults: Any,
    ) -> Self:
        if start is None and self.warm_start and self.__sklearn_is_fitted__():
            start = self
        previous = None if start is None else _as_model(start)
        # A matrix must match the start's, or else the first batch's.
        layout = None if previous is None else Layout.of(previous, None)
        if isinstance(start, Estimator):
            layout = start._layout

        def read(item: tuple[Any, ...]) -> Batch:
            nonlocal layout
            documents = self._documents(item[0], previous, layout)
            if layout is None and isinstance(documents.contents, Counts):
                layout = documents.contents.layout
            return self._training_batch(documents, item[1], previous).weigh(item[2])

        settings = defaults | self._settings(fitting=True)
        if (text := list(map(str, column_names(self.text)))) not in ([], ["text"]) or (
            text and previous and previous.text_columns
        ):
            settings["text_columns"] = "\n".join(text)
        inherited = previous.method if previous and self._TASK != "unsupervised" else "mle"
        data = TrainingData(items, read)
        if isinstance(start, Estimator):
            data.classes.update(zip(start._model.outputs, start._labels(), strict=False))
        with vectors_file(settings.get("vectors")) as vectors:
            options = Options(settings | {"vectors": vectors})
            if self.prior is not None:
                options.set_prior(_as_model(self.prior))
            if self.examples is not None:
                add_examples(options, self.examples)
            model = fit_model(
                data,
                str(self.method or inherited),
                options,
                streamed=streamed,
                start=previous,
                progress=progress,
                cluster=cluster,
            )
        if model.task != self._TASK:
            raise InputError("Input y contains NaN or gaps in every row that has text")
        self._adopt(model, data.classes, layout.words if layout else None)
        if data.left_out:
            note = f"rows left out for want of text: {len(data.left_out)}"
            warnings.warn(note, FitWarning, stacklevel=3)
        if model.warning:
            warnings.warn(model.warning, FitWarning, stacklevel=3)
        return self

    def edit_topics(
        self,
        *,
        rename: Mapping[Topic, str] | None = None,
        merge: Mapping[Topic, Topic] | None = None,
        hide: Topics = None,
        restore: Topics = None,
    ) -> Self:
        """Changes this estimator's topics, and none of its predictions; see `Model.edit_topics`."""
        self.model_ = self._model.edit_topics(
            rename=rename, merge=merge, hide=hide, restore=restore
        )
        return self

    def _labels(self) -> Array:
        """The user's own label for each of the model's classes."""
        return np.empty(0)

    # Scoring

    def infer(
        self,
        X: Any,
        detail: Detail | None = None,
        *,
        mentions: bool | None = None,
        interval: float | None = None,
        progress: Progress | None = None,
    ) -> Result:
        """Everything that the model says of X, from one pass."""
        scorer = self._scorer
        if detail is not None or mentions is not None or interval is not None:
            scorer = scorer.variant(detail, mentions, interval)
        if progress is None and self._is_one_text(X):
            return Result(scorer, X[0])
        return Result(scorer, self._test_documents(X), progress)

    def _array(self, documents: Documents, field: Field, interval: float | None = None) -> Array:
        return read_array(self._scorer.variant("none", False, interval), documents, field)

    def _predictions(self, X: Any) -> Array:
        """Rows by outputs."""
        if self._is_one_text(X):
            return predict_text(self._scorer, X[0])
        return self._array(self._test_documents(X), "predictions")

    def transform(self, X: Any) -> Array:
        """Rows by topics: the shares."""
        return self._array(self._test_documents(X), "topics")

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The topics' names, which are the columns of `transform`."""
        names = self._model.distinct_names
        self._layout.check_names(input_features)
        return np.array(names, object)

    def predict_mentions(self, X: Any) -> "pd.DataFrame":
        """A row for each stretch of text that is about a topic, with its sentiment."""
        result = self.infer(X, "none", mentions=True)
        result.report_faults()
        return result.mentions.to_frame()

    def summarize(
        self,
        X: Any,
        y: Any = None,
        *,
        by: Any = None,
        time: Any = None,
        period: Literal["day", "week", "month", "quarter", "year"] | None = None,
        date_format: str | None = None,
        output: str | int = 0,
    ) -> Summary:
        """What the rows mention, complain about and praise: overall, in groups and over time.

        `by` and `time` each name a column of X, or have a value for each row. `date_format`, such
        as "dmy", settles dates like 3/4/2020. Costs are of the response `output`.
        """
        model = self._model
        by, time = (_named_column(X, column) for column in (by, time))
        batch = Batch(self._test_documents(X)) if y is None else self._test_batch(X, y)
        times = None if time is None else read_times(time, date_format)
        number = position("output", output, model.outputs or [""])
        scorer = self._scorer.variant("none", True, None)
        return Summary(pool(scorer, batch, by, times, number, period))

    def explain(self, document: Any, output: str | int | None = None) -> Explanation:
        """One document, or one row of a data frame, by topic, mention, sentence and word."""
        if hasattr(document, "infer_objects") and document.ndim == 1:  # A row of pandas.
            document = document.to_frame().T.infer_objects()
        table = frame_columns(document) is not None or getattr(document, "ndim", 1) == 2
        result = self.infer(document if table else [document], "tokens", mentions=True)
        if len(result) != 1:
            raise InputError(f"explain takes one row, not {len(result)}")
        result.report_faults()
        return result.explain(0, output)

    def describe_topics(self, words: int = 5) -> "pd.DataFrame":
        """A row for each topic: its name, share, stability, effect and most probable words."""
        return self._model.describe_topics(words)

    def top_words(
        self, topic: str | int, count: int = 10, by: Ranking = "probable", output: str | int = 0
    ) -> list[str]:
        """A topic's best words. `output` is the response or class that they praise or damn."""
        return self._model.top_words(topic, count, by, output)

    def evaluate(
        self, X: Any, y: Any = None, sample_weight: Any = None, *, progress: Progress | None = None
    ) -> Figures:
        """Accuracy, coherence and likelihood on rows that the model was not fitted to."""
        model = self._model
        batch = Batch(self._test_documents(X)) if y is None else self._test_batch(X, y)
        batch = batch.weigh(sample_weight).where(batch.documents.contents.present())
        corpus, options = batch.corpus(), Options(self._scorer.settings)
        with renumbered(batch.row_of), Guard() as guard:
            options.watch(guard, progress)
            inputs = model.handle, corpus, options.handle
            figures = Handle(lib.ctrf_figures_free, lib.ctrf_evaluate, *inputs)
        return model.read_figures(figures)

    def to_pyldavis(self, X: Any) -> dict[str, Any]:
        """The arguments of `pyLDAvis.prepare`. It counts from 1: its topic k + 1 is topic k."""
        model, result = self._model, self.infer(X)
        result.report_faults()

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


#: Where a fitted model can be had.
Source = Estimator | Model | str | os.PathLike[str]


def _as_model(source: Source) -> Model:
    if isinstance(source, Estimator):
        return source._model
    return source if isinstance(source, Model) else Model.load(source)


def _lasting(values: Any) -> Any:
    """A fit may read its input again, and an iterator would then be empty."""
    return list(values) if isinstance(values, Iterator) else values


def _named_column(X: Any, column: Any) -> Any:
    if not isinstance(column, str | int):
        return column
    if frame_columns(X) is None:
        raise InputError(f"X must be a data frame to have a column {column!r}")
    return column_of(X, column)
