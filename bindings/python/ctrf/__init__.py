"""Conditional Topic Random Fields: predict and explain ratings by topic."""

from ._contents import Document
from ._estimators import Classifier, Regressor, TopicModel, load
from ._explanation import Explanation
from ._library import Error, FitWarning, InputError, ModelError, UnseenWarning, lib
from ._model import Model
from ._options import Cluster, Option, options
from ._result import Result
from ._spans import Mention, Sentence, Span, Spans
from ._summary import Summary

__version__: str = lib.ctrf_version().decode()

__all__ = [
    "Classifier",
    "Cluster",
    "Document",
    "Error",
    "Explanation",
    "FitWarning",
    "InputError",
    "Mention",
    "Model",
    "ModelError",
    "Option",
    "Regressor",
    "Result",
    "Sentence",
    "Span",
    "Spans",
    "Summary",
    "TopicModel",
    "UnseenWarning",
    "load",
    "options",
]
