"""Conditional Topic Random Fields: predict and explain ratings by topic."""

from ._documents import Document
from ._estimators import Classifier, Regressor, TopicModel, load
from ._explanation import Explanation, Span
from ._library import Error, FitWarning, InputError, ModelError, lib
from ._model import Model
from ._options import Cluster, Option, options
from ._result import Result

__version__: str = lib.ctrf_version().decode()

__all__ = [
    "Classifier",
    "Cluster",
    "Document",
    "Error",
    "Explanation",
    "FitWarning",
    "InputError",
    "Model",
    "ModelError",
    "Option",
    "Regressor",
    "Result",
    "Span",
    "TopicModel",
    "load",
    "options",
]
