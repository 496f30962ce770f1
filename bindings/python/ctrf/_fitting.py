"""One fit: from batches and options to a model."""

import contextlib
import json
from typing import Any

from ._batch import Batch, TrainingData
from ._contents import create_corpus
from ._counts import Counts
from ._guard import Guard
from ._labels import form_of
from ._library import InputError, call, lib, position
from ._model import Model
from ._options import Cluster, Options, Progress

_METHODS = ["mle", "maxmargin"]


def _input_form(batch: Batch | None) -> str:
    """What a saved model must keep, for its estimator to behave after loading as it did before."""
    form: dict[str, Any] = {}
    if batch is not None:
        form["labels"] = form_of(batch.classes)
        if isinstance(counts := batch.documents.contents, Counts):
            form |= {"columns": counts.layout.width, "named": counts.layout.named}
    form = {key: value for key, value in form.items() if value}
    return json.dumps(form) if form else ""


def _require_variety(batch: Batch) -> None:
    """The library refuses these too, but scikit-learn looks for its own words."""
    if len(batch.documents) == 1 and batch.responses:
        raise InputError("y has one sample, so there is nothing to learn")
    if len(batch.classes) == 1:
        raise InputError("y has one class, so there is nothing to learn")


def fit_model(
    data: TrainingData,
    method: str,
    options: Options,
    *,
    streamed: bool,
    start: Model | None,
    progress: Progress | None,
    cluster: Cluster | None,
) -> Model:
    fit = (lib.ctrf_fit_mle, lib.ctrf_fit_maxmargin)[position("method", method, _METHODS)]
    guard, first = Guard(), None
    if start is not None:
        call(lib.ctrf_options_set_start, options.handle, start.handle)
    options.watch(guard, progress)

    # In a cluster even rows in memory are read from inside the fit, so that a bad row on one rank
    # stops the others, which would wait for it for ever. Its error comes again there.
    with contextlib.suppress(*([Exception] if cluster else [])):
        first = next(iter(data), None)
    form = _input_form(first)
    if cluster is not None:
        form = max(cluster.gather_texts(form))
        options.join(guard, cluster)
    options.set("input_form", form)

    if streamed or cluster is not None:
        corpus = data.stream(guard)
    elif first is None:
        corpus = create_corpus()
    else:
        corpus = first.corpus()
        if start is None:
            _require_variety(first)
    with guard:
        try:
            return Model(fit, corpus, options.handle)
        except InputError as error:
            if error.row is None:
                raise
            raise InputError.at(data.row_of(error.row), error.cause) from None
