"""The estimators: one for each kind of response."""

import contextlib
import os
import warnings
from collections.abc import Mapping
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.exceptions import DataConversionWarning
from sklearn.metrics import accuracy_score, r2_score

from ._base import Estimator
from ._batch import Batch
from ._documents import Documents
from ._labels import classes_of, read_labels
from ._library import Array, InputError
from ._model import Model
from ._options import parse, spell
from ._parameters import OPTIONS, list_options
from ._tables import as_list, read_responses


class TopicModel(Estimator):
    """Topics without supervision: `transform` gives each document's shares."""

    _TASK = "unsupervised"

    def _split(self, item: Any) -> tuple[Any, ...]:
        return item, None, None

    def score(self, X: Any, y: Any = None) -> float:
        """The log-likelihood per word of every second sentence, given the others."""
        return self.evaluate(X).get("completion", np.nan)


class Regressor(RegressorMixin, Estimator):  # type: ignore[misc]
    """Predicts ratings. For several, y is a data frame, mapping or matrix, and may have gaps."""

    _TASK = "regression"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        # scikit-learn's bar is for measurements, which lose much when they are read as counts.
        tags.regressor_tags.poor_score = True
        return tags

    def _batch(self, documents: Documents, y: Any, known: Model | None) -> Batch:
        names = known.outputs if known and known.task == self._TASK else []
        words = dict.fromkeys(self._listed("missing_values", known), np.nan)
        words |= {word: n for n, word in enumerate(self._listed("rating_order", known), 1)}
        return Batch(documents, read_responses(_required(y), names, words))

    def _listed(self, key: str, known: Model | None) -> list[str]:
        """The entries of an option that says how y is to be read."""
        value = getattr(self, key, None)
        text = known and known.option(key) if value is None else spell(key, value)
        entries = text.split("|" if "|" in text else ",") if text else []
        return [entry.strip().lower() for entry in entries]

    def predict(self, X: Any) -> Array:
        """One value a row; with several responses, rows by `model_.outputs`."""
        return _squeeze(self._predictions(X))

    def predict_interval(self, X: Any, coverage: float | None = None) -> Array:
        """Like `predict`, with a last axis of the low and the high end."""
        return _squeeze(self._array(self._test_documents(X), "intervals", coverage))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² over the rows that have a response; for several responses, its mean."""
        outputs = self._model.outputs
        batch = self._test_batch(X, y)
        predictions = self._array(batch.documents, "predictions")
        for missing in self._listed("missing_values", self._model):
            with contextlib.suppress(ValueError):  # A word is already a gap.
                for truth in batch.responses.values():
                    truth[truth == float(missing)] = np.nan
        scores = [
            _score_rows(r2_score, truth, predictions[:, outputs.index(name)], rows, sample_weight)
            for name, truth in batch.responses.items()
            if (rows := ~np.isnan(truth)).any()
        ]
        return float(np.mean(scores))


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """Predicts one class a document."""

    _TASK = "classes"
    classes_: Array

    @list_options
    def __init__(
        self,
        topics: int | Literal["auto"] | None = None,
        *,
        class_weight: Literal["balanced"] | Mapping[Any, float] | None = None,
        **parameters: Any,
    ) -> None:
        super().__init__(topics, **parameters)
        self.class_weight = class_weight

    def _aliases(self, fitting: bool) -> list[tuple[str, str, Any]]:
        named = None if isinstance(self.class_weight, Mapping) else self.class_weight
        return [*super()._aliases(fitting), ("class_weight", "class_weights", named)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # As for a Regressor.
        return tags

    def _batch(self, documents: Documents, y: Any, known: Model | None) -> Batch:
        cells = as_list(_required(y), "y")
        if isinstance(y, np.ndarray) and y.ndim == 2:
            message = "A column-vector y was passed when a 1d array was expected."
            warnings.warn(message, DataConversionWarning, stacklevel=2)
        names, classes = read_labels(cells, known.outputs if known else [])
        return Batch(documents, labels=names, classes=classes)

    def _training_batch(self, documents: Documents, y: Any, known: Model | None) -> Batch:
        batch = self._batch(documents, y, known)
        if not isinstance(self.class_weight, Mapping):
            return batch
        names, _ = read_labels(list(self.class_weight), list(batch.classes))
        weights = dict(zip(names, self.class_weight.values(), strict=True))
        # As in scikit-learn: a key that is no class is a slip if some class has no key.
        if (strange := weights.keys() - batch.classes) and batch.classes.keys() - weights:
            raise InputError(f"class_weight has {strange.pop()!r}, which is not a class of y")
        return batch.weigh([weights.get(name, 1) for name in batch.labels or ()])

    def partial_fit(
        self, X: Any, y: Any = None, classes: Any = None, *, sample_weight: Any = None
    ) -> Self:
        """A model knows only the classes that it has seen, so those must include all `classes`."""
        if classes is not None:
            y = as_list(_required(y), "y")
            seen = {*y, *getattr(self, "classes_", ())}
            if absent := [label for label in as_list(classes, "classes") if label not in seen]:
                raise InputError(f"the first batch must hold every class, and lacks {absent}")
        return super().partial_fit(X, y, sample_weight=sample_weight)

    def _adopt(self, model: Model, classes: dict[str, Any], words: Any = None) -> None:
        super()._adopt(model, classes, words)
        # The library knows classes by name, and sorts "10" before "2".
        form = model.input_form.get("labels")
        self.classes_, self._order = classes_of(model.outputs, form, classes)

    def _labels(self) -> Array:
        labels: Array = self.classes_[np.argsort(self._order)]
        return labels

    def predict_proba(self, X: Any) -> Array:
        """Rows by `classes_`."""
        return self._predictions(X).take(self._order, axis=1)

    def predict(self, X: Any) -> Array:
        best = self.predict_proba(X).argmax(axis=1)
        labels: Array = self.classes_.take(best)
        return labels

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy over the rows that have a label."""
        batch = self._test_batch(X, y)
        truth = np.array([label or "" for label in batch.labels or ()], object)
        best = self._array(batch.documents, "predictions").argmax(axis=1)
        predicted = np.array(self._model.outputs, object)[best]
        return _score_rows(accuracy_score, truth, predicted, truth != "", sample_weight)


def _required(y: Any) -> Any:
    if y is None:
        raise InputError("this estimator requires y to be passed, but the target y is None")
    return y


def _squeeze(values: Array) -> Array:
    return values[:, 0] if values.shape[1] == 1 else values


def _score_rows(metric: Any, truth: Array, predicted: Array, rows: Array, weights: Any) -> float:
    weights = None if weights is None else np.asarray(weights)[rows]
    return float(metric(truth[rows], predicted[rows], sample_weight=weights))


def load(path: str | os.PathLike[str]) -> Regressor | Classifier | TopicModel:
    """The estimator for a model file, with the method, options and columns of its fit."""
    model = Model.load(path)
    default = "paper_default" if model.option("preset") == "paper" else "default"
    changed: dict[str, Any] = {
        key: parse(option, value)
        for key, option in OPTIONS.items()
        if (value := model.option(key)) is not None
        and value != (option.default if key == "preset" else getattr(option, default))
        and not model.option_is_builtin(key)
        and key not in ("text_columns", "input_form")
    }
    kinds: list[type[Regressor | Classifier | TopicModel]] = [Regressor, Classifier, TopicModel]
    estimator = next(kind for kind in kinds if model.task == kind._TASK)(
        method="maxmargin" if model.method == "maxmargin" else None,
        text=list(model.text_columns) or None,
        features=list(model.feature_columns) or None,
        **changed,
    )
    estimator._adopt(model, {})
    return estimator
