"""The estimators: one for each kind of response."""

import os
from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.metrics import accuracy_score, r2_score

from ._base import Estimator
from ._batch import Batch
from ._library import Array
from ._model import Model
from ._options import options, parse
from ._tables import as_list, label_name, read_responses


class TopicModel(Estimator):
    """Topics without supervision: `transform` gives each document's shares."""

    def _split(self, item: Any) -> tuple[Any, Any]:
        return item, None

    def score(self, X: Any, y: Any = None) -> float:
        """The log-likelihood per word of every second sentence, given the others."""
        return self.evaluate(X).get("completion", np.nan)


class Regressor(RegressorMixin, Estimator):  # type: ignore[misc]
    """Predicts ratings. For several, y is a data frame, mapping or matrix, and may have gaps."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _batch(self, X: Any, y: Any, known: Model | None) -> Batch:
        names = known.outputs if known and known.task == "regression" else []
        return Batch(self._documents(X, known), read_responses(y, names))

    def _squeeze(self, values: Array) -> Array:
        return values[:, 0] if values.shape[1] == 1 else values

    def predict(self, X: Any) -> Array:
        """One value a row; with several responses, rows by `model_.outputs`."""
        return self._squeeze(self._strict(X).predictions)

    def predict_interval(self, X: Any, coverage: float | None = None) -> Array:
        """Like `predict`, with a last axis of the low and the high end."""
        return self._squeeze(self._strict(X, coverage).intervals)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² over the rows that have a response; for several responses, its mean."""
        outputs = self._model.outputs
        batch = self._test_batch(X, y)
        predictions = self._strict(batch.documents).predictions
        scores = [
            _score_rows(r2_score, truth, predictions[:, outputs.index(name)], rows, sample_weight)
            for name, truth in batch.responses.items()
            if (rows := ~np.isnan(truth)).any()
        ]
        return float(np.mean(scores))


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """Predicts one class a document."""

    classes_: Array

    def _batch(self, X: Any, y: Any, known: Model | None) -> Batch:
        return Batch(
            self._documents(X, known), labels=[label_name(cell) for cell in as_list(y, "y")]
        )

    def _adopt(self, model: Model, y: Any) -> None:
        # The library knows classes by name, and sorts "10" before "2".
        given = filter(label_name, [] if y is None else as_list(y, "y"))
        labels = _labels_like(next(given, ""), model.outputs)
        self._order = np.argsort(labels)
        self.classes_ = labels[self._order]
        self.model_ = model

    def predict_proba(self, X: Any) -> Array:
        """Rows by `classes_`."""
        return self._strict(X).predictions[:, self._order]

    def predict(self, X: Any) -> Array:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy over the rows that have a label."""
        batch = self._test_batch(X, y)
        truth = np.array([label or "" for label in batch.labels or ()])
        best = self._strict(batch.documents).predictions.argmax(axis=1)
        predicted = np.array(self._model.outputs)[best]
        return _score_rows(accuracy_score, truth, predicted, truth != "", sample_weight)


def _labels_like(example: Any, names: list[str]) -> Array:
    """The classes in the type of the user's own labels. A stream or a cluster shows only some."""
    if isinstance(example, bool | np.bool_) and set(names) <= {"True", "False"}:
        return np.array([name == "True" for name in names])
    if isinstance(example, int | float | np.number):
        try:
            return np.array([int(n) if n.lstrip("-").isdigit() else float(n) for n in names])
        except ValueError:
            pass  # Numbers among words: all are names.
    return np.array(names, object)


def _score_rows(metric: Any, truth: Array, predicted: Array, rows: Array, weights: Any) -> float:
    weights = None if weights is None else np.asarray(weights)[rows]
    return float(metric(truth[rows], predicted[rows], sample_weight=weights))


def load(path: str | os.PathLike[str]) -> Regressor | Classifier | TopicModel:
    """The estimator for a model file, with the options and columns of its fit."""
    model = Model.load(path)
    default = "paper_default" if model.option("preset") == "paper" else "default"
    changed: dict[str, Any] = {
        key: parse(option, value)
        for key, option in options().items()
        if (value := model.option(key)) is not None
        and value != (option.default if key == "preset" else getattr(option, default))
    }
    text = changed.pop("text_columns", "").splitlines() or None
    features = zip(model.features, model.feature_kinds, strict=True)
    columns = dict.fromkeys(name.partition("=")[0] for name, kind in features if kind == "document")
    kinds: dict[str, type[Regressor | Classifier | TopicModel]] = {
        "regression": Regressor,
        "classes": Classifier,
        "unsupervised": TopicModel,
    }
    estimator = kinds[model.task](text=text, features=list(columns) or None, **changed)
    estimator._adopt(model, None)
    return estimator
