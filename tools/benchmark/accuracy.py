"""Test accuracy, intervals, coherence and ablations, through the command and the scoring script."""

import functools
import itertools
import json
import sys
import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

from ctrf import Model

from . import baseline, native, peers
from .results import Table, times
from .workshop import TOPICS, Workshop, cached, read_rows, run

T = TypeVar("T")
U = TypeVar("U")
SETS = "hotel", "yelp", "movie", "clothing", "restaurants_fr", "newsgroups"
OWN_FLAGS = {"hotel": ["--log-response"], "paper": ["--log-response"], "newsgroups": ["--classes"]}
METHODS = {"mle": "Likelihood", "maxmargin": "Max-margin"}
FEATURELESS = "preset=paper english_features=false links=none"
ABLATED_SETS = "hotel", "yelp", "clothing"
ABLATIONS = {
    "The default model": "",
    "One topic": "topics=1",
    "Without links": "links=none",
    "With English features": "english_features=true",
    "Without the built-in priors": "builtin_priors=false",
    "Without the polarity prior too": "builtin_priors=false learned_polarity=false",
    "Without word weights": "word_weights=false",
    "Without the link function": "bounded=false",
    "Topic shares alone": "word_weights=false learned_polarity=false feature_counts=false",
}
JOBS = 2


class Setup(NamedTuple):
    data: str
    settings: str = ""  # KEY=VALUE, parted by spaces
    method: str = "mle"


class Trial(NamedTuple):
    model: Path
    score: float
    coverage: float | None


def _side_by_side(work: Callable[[T], U], inputs: Iterable[T]) -> list[U]:
    with ThreadPoolExecutor(JOBS) as pool:
        return list(pool.map(work, inputs))


def _score(shop: Workshop, metric: str, data: str, output: Path, *flags: str) -> Any:
    test = shop.file(data, "test")
    return json.loads(run(sys.executable, shop.scorer, metric, test, output, *flags))


@functools.cache  # several tables share the default model's trials
def _trial(shop: Workshop, setup: Setup, seed: int) -> Trial:
    model, own = shop.scratch / f"{uuid.uuid4()}.ctrf", OWN_FLAGS.get(setup.data, [])
    train, test = shop.file(setup.data, "train"), shop.file(setup.data, "test")
    settings = [word for setting in setup.settings.split() for word in ("--set", setting)]
    flags = "--method", setup.method, "--seed", seed, "--threads", 1, *own, *settings
    run(shop.program(), "fit", train, "-o", model, *flags)
    output = shop.predict(model, test)
    if "--classes" in own:
        return Trial(model, _score(shop, "accuracy", setup.data, output)["accuracy"], None)
    r2 = _score(shop, "r2", setup.data, output, *(["--log"] if own else []))["r2"]
    pairs = zip(read_rows(test), read_rows(output), strict=True)
    inside = [said["interval"][0] <= row["rating"] <= said["interval"][1] for row, said in pairs]
    return Trial(model, r2, fmean(inside))


def _trials(shop: Workshop, setups: Iterable[Setup]) -> dict[Setup, list[Trial]]:
    """For each setup, one trial a seed."""
    setups, seeds = list(setups), range(1, shop.scaled(3, 1) + 1)
    for setup, split in itertools.product(setups, ("train", "test")):
        shop.file(setup.data, split)  # written before two threads want it
    done = iter(_side_by_side(lambda job: _trial(shop, *job), itertools.product(setups, seeds)))
    return {setup: [next(done) for _ in seeds] for setup in setups}


def _mean(trials: list[Trial]) -> float:
    return fmean(trial.score for trial in trials)


def _with_lowest(trials: list[Trial]) -> str:
    return f"{_mean(trials):.3f} ({min(trial.score for trial in trials):.3f})"


def _figures(trials: dict[Setup, list[Trial]]) -> dict[str, Any]:
    return {
        " ".join(filter(None, setup)): [{"score": t.score, "coverage": t.coverage} for t in each]
        for setup, each in trials.items()
    }


def _baseline(shop: Workshop, data: str) -> float:
    train, test, own = shop.rows(data, "train"), shop.rows(data, "test"), OWN_FLAGS.get(data, [])
    if "--classes" in own:
        return baseline.svm_accuracy(train, test)
    return baseline.ridge_r2(train, test, "--log-response" in own)


def measure_default(shop: Workshop) -> list[Table]:
    trials = _trials(shop, (Setup(data, "", method) for data in SETS for method in METHODS))
    rows, baselines = [], {data: _baseline(shop, data) for data in SETS}
    for data in SETS:
        both = [trials[Setup(data, "", method)] for method in METHODS]
        covered = [[t.coverage for t in each if t.coverage is not None] for each in both]
        rows.append(
            [data, f"{baselines[data]:.3f}", *map(_with_lowest, both)]
            + [", ".join(f"{fmean(shares):.1%}" for shares in covered if shares)]
        )
    method = (
        "Test R², on hotel of log ratings; on newsgroups, accuracy. Means of three seeds, with the "
        "lowest in brackets. Coverage is the share of test ratings inside the 90% intervals, for "
        "each method. TF-IDF is ridge on words and bigrams, then an isotonic link; on newsgroups, "
        "a linear SVM on words. Its penalty and link come from five-fold cross-validation on the "
        "training set."
    )
    columns = ["Data", "Tuned TF-IDF", *METHODS.values(), "Coverage"]
    figures = _figures(trials) | {"baselines": baselines}
    return [Table("The default model", columns, rows, method, figures)]


def _coherence(shop: Workshop, seed: int, model: Path, side: str) -> Any:
    path = model.with_suffix(f".{side}-topics")
    if side == "ctrf":
        run(shop.program(), "topics", model, "--format", "json", into=path)
        return _score(shop, "coherence", "hotel", path)
    kept, iterations = set(Model.load(model).words), shop.scaled(500, 10)
    documents = native.tokens(shop.rows("hotel", "train"), {})
    documents = [[word for word in words if word in kept] for words in documents]

    def fit() -> list[list[str]]:
        lda = peers.topic_model("LDA", documents, TOPICS, seed)
        lda.train(iterations, workers=1)
        return peers.top_words(lda)

    topics = cached(shop.output, ["LDA", version("tomotopy"), iterations, seed, documents], fit)
    path.write_text(json.dumps([{"words": words} for words in topics]))
    return _score(shop, "coherence", "hotel", path)


def _aspects(shop: Workshop, models: list[Path]) -> Table:
    outputs = [model.with_suffix(".predictions") for model in models]
    scores = _side_by_side(lambda output: _score(shop, "aspects", "hotel", output), outputs)
    keys = "overall", "by_topic", "gain"
    rows = [
        [aspect, *(f"{fmean(each[aspect][key] for each in scores):.3f}" for key in keys)]
        for aspect in scores[0]
    ]
    method = (
        "R² of a linear probe for hotel's aspect ratings, which the model never saw. Means of "
        "three seeds."
    )
    columns = ["Aspect", "From the prediction", "With the contributions", "Gain"]
    return Table("What contributions know of aspects", columns, rows, method, {"seeds": scores})


def measure_topics(shop: Workshop) -> list[Table]:
    models = [trial.model for trial in _trials(shop, [Setup("hotel")])[Setup("hotel")]]
    jobs = [(seed, model, side) for side in ("lda", "ctrf") for seed, model in enumerate(models, 1)]
    scores = _side_by_side(lambda job: _coherence(shop, *job), jobs)
    sides = {"ctrf": scores[len(models) :], "tomotopy LDA": scores[: len(models)]}
    npmi = {side: fmean(seed["npmi"] for seed in seeds) for side, seeds in sides.items()}
    rows = [
        [side, f"{npmi[side]:.3f}", f"{fmean(seed['diversity'] for seed in seeds):.2f}"]
        + [times(npmi[side] / npmi["tomotopy LDA"])]
        for side, seeds in sides.items()
    ]
    method = (
        f"hotel, K = {TOPICS}, means of three seeds. LDA trains for 500 iterations on the tokens "
        "that the default model's topics are made of, so without its learned stop words."
    )
    columns = ["Model", "NPMI", "Diversity", "Against LDA"]
    return [Table("Coherence", columns, rows, method, sides), _aspects(shop, models)]


def measure_ablation(shop: Workshop) -> list[Table]:
    default = Model.load(_trials(shop, [Setup("hotel")])[Setup("hotel")][0].model)
    fed_back = float(default.option("feedback") or 0) > 0
    feedback = {"Without feedback": "feedback=0"} if fed_back else {"With feedback": "feedback=1"}
    variants = ABLATIONS | feedback
    trials = _trials(shop, (Setup(data, s) for s in variants.values() for data in ABLATED_SETS))

    def cell(data: str, settings: str) -> str:
        r2 = _mean(trials[Setup(data, settings)])
        return f"{r2:.3f}" + (f" ({r2 - _mean(trials[Setup(data)]):+.3f})" if settings else "")

    rows = [
        [name, settings and f"`{settings}`", *(cell(data, settings) for data in ABLATED_SETS)]
        for name, settings in variants.items()
    ]
    method = "Test R² by likelihood, as means of three seeds, with the change from the default."
    return [Table("Ablation", ["Model", "Options", *ABLATED_SETS], rows, method, _figures(trials))]


def measure_paper(shop: Workshop) -> list[Table]:
    models = {"Features and links": "preset=paper", "Featureless": FEATURELESS}
    setups = {
        (name, topics): [Setup("hotel", f"{settings} topics={topics}", m) for m in METHODS]
        for name, settings in models.items()
        for topics in (10, 20)
    }
    trials = _trials(shop, itertools.chain(*setups.values()))
    rows = [
        [name, str(topics), *(_with_lowest(trials[setup]) for setup in both)]
        for (name, topics), both in setups.items()
    ]
    method = "Test R² of log ratings: the mean of three seeds, with the lowest in brackets."
    columns = ["Model", "K", *METHODS.values()]
    return [Table("The paper preset on hotel", columns, rows, method, _figures(trials))]


def measure_bags(shop: Workshop) -> list[Table]:
    setups = {k: Setup("paper", f"{FEATURELESS} topics={k}", "maxmargin") for k in range(5, 26, 5)}
    trials = _trials(shop, setups.values())
    held_out = {
        topics: fmean(Model.load(trial.model).figures["heldout_r2"] for trial in trials[setup])
        for topics, setup in setups.items()
    }
    chosen = max(held_out, key=held_out.__getitem__)
    rows = [
        [f"{k} (chosen)" if k == chosen else str(k), f"{held_out[k]:.3f}", _with_lowest(trials[s])]
        for k, s in setups.items()
    ]
    method = (
        "The featureless max-margin model. K is chosen by the fit's own held-out R² on training "
        "reviews. Means of three seeds, with the lowest in brackets."
    )
    figures = _figures(trials) | {"heldout_r2": held_out, "chosen": chosen}
    columns = ["K", "Held-out R²", "Test R²"]
    return [Table("The paper's bags of words", columns, rows, method, figures)]
