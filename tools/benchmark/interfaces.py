"""The same jobs through the C API, the command and Python."""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas

import ctrf

from . import native
from .measuring import side_by_side
from .results import Table, duration, times
from .workshop import TOPICS, Row, Workshop, run, texts

Job = Callable[[], object] | None
Jobs = dict[str, tuple[Job, Job, Job]]
INTERFACES = "C", "Command", "Python"
SMALL, LARGE = 100, 5000
GROUPS, NAMED_TOPICS, EXAMPLES, DIMENSIONS = 50, 3, 300, 100


def _frame(rows: list[Row]) -> pandas.DataFrame:
    """With a column for every job. Groups, dates and weights are made up, and a set that has only
    labels is rated 0 where they are "neg", and else 1."""
    frame, numbers = pandas.DataFrame(rows), np.arange(len(rows))
    ratings = frame["rating"] if "rating" in frame else frame["label"] != "neg"
    return pandas.DataFrame({"text": texts(rows), "rating": ratings * 1.0}).assign(
        label=lambda frame: "class " + frame["rating"].astype(str),
        shop=[f"shop {number % GROUPS}" for number in numbers],
        date=1_600_000_000 + 86_400 * (numbers % 700),
        weight=1.0 + numbers % 3,
    )


class Bench:
    """One set of reviews in the form that each interface takes, and a model of them."""

    def __init__(self, shop: Workshop, rows: list[Row]) -> None:
        self.shop, self.frame = shop, _frame(rows)
        self.texts, self.ratings = texts(rows), self.frame["rating"].tolist()
        self.corpus = native.corpus(self.texts, self.ratings)
        self.lines = self.write("reviews", self.frame)
        self.regressor = ctrf.Regressor(TOPICS, threads=1).fit(self.texts, self.ratings)
        self.model, self.saved = self.regressor.model_, self.save("ratings", self.regressor)

    def write(self, name: str, frame: pandas.DataFrame) -> Path:
        path = self.shop.scratch / f"{name}.jsonl"
        frame.to_json(path, orient="records", lines=True, force_ascii=False)
        return path

    def save(self, name: str, estimator: ctrf.Regressor | ctrf.Classifier) -> Path:
        path = self.shop.scratch / f"{name}.ctrf"
        estimator.save(path)
        return path

    def command(self, *words: object) -> Job:
        threads = () if words[0] == "edit" else ("--threads", 1)
        return partial(run, self.shop.program(), *words, *threads, "-o", self.shop.scratch / "out")

    def fit_command(self, *words: object, lines: Path | None = None) -> Job:
        response = "label" if "--classes" in words else "rating"
        columns = "--text", "text", "--response", response
        return self.command("fit", lines or self.lines, *columns, "--topics", TOPICS, *words)


def _fits(bench: Bench) -> Jobs:
    frame, documents, ratings = bench.frame, bench.texts, bench.ratings

    def python(**parameters: Any) -> Job:
        return partial(ctrf.Regressor(TOPICS, threads=1, **parameters).fit, documents, ratings)

    labels, weights = frame["label"].tolist(), frame["weight"].to_numpy()
    weighted = native.corpus(documents, labels=labels, weights=weights)
    balanced = ctrf.Classifier(TOPICS, class_weight="balanced", threads=1)

    # The first model's own topics supply the seeds and the labelled sentences.
    seeds = "; ".join(f"t{k}: {bench.model.top_words(k, 1)[0]}" for k in range(NAMED_TOPICS))
    sentences = bench.regressor.infer(documents[:EXAMPLES], "tokens").sentences.to_frame()
    taught = sentences[:EXAMPLES].assign(
        aspects=lambda rows: [[f"t{k}"] * (k < NAMED_TOPICS) for k in rows["topic"]]
    )[["text", "aspects"]]
    vectors = bench.shop.scratch / "vectors.txt"
    words = [word for word in bench.model.words if " " not in word]
    table = pandas.DataFrame(np.random.default_rng(1).normal(size=(len(words), DIMENSIONS)), words)
    rows = (f"{word} {' '.join(map(str, row))}\n" for word, *row in table.round(3).itertuples())
    vectors.write_text(f"{len(words)} {DIMENSIONS}\n" + "".join(rows), "utf-8")

    cut = len(frame) * 4 // 5
    start = ctrf.Regressor(TOPICS, threads=1).fit(documents[:cut], ratings[:cut])
    new = documents[cut:], ratings[cut:]
    return {
        "Fit": (partial(native.fit, bench.corpus, {}), bench.fit_command(), python()),
        "Fit balanced classes, with weights": (
            partial(native.fit, weighted, {"class_weights": "balanced"}),
            bench.fit_command("--classes", "--set", "class_weights=balanced", "--weight", "weight"),
            partial(balanced.fit, documents, labels, weights),
        ),
        "Fit named topics, with examples": (
            partial(native.fit, bench.corpus, {"seed_words": seeds}, examples=taught),
            bench.fit_command("--seed-words", seeds, "--examples", bench.write("taught", taught)),
            python(seed_words=seeds, examples=taught),
        ),
        "Fit named topics, with a file of vectors": (
            partial(native.fit, bench.corpus, {"seed_words": seeds, "vectors": vectors}),
            bench.fit_command("--seed-words", seeds, "--vectors", vectors),
            python(seed_words=seeds, vectors=vectors),
        ),
        "Fit the last fifth, with a prior": (
            partial(native.fit, native.corpus(*new), {}, prior=start.model_),
            bench.fit_command(
                "--prior", bench.save("start", start), lines=bench.write("new", frame[cut:])
            ),
            partial(ctrf.Regressor(TOPICS, prior=start, threads=1).fit, *new),
        ),
        "Update with the last fifth": (
            partial(native.fit, native.corpus(*new), {}, start=start.model_),
            bench.fit_command(
                "--from", bench.save("start", start), lines=bench.write("new", frame[cut:])
            ),
            partial(ctrf.Regressor(threads=1).fit, *new, warm_start=start),
        ),
    }


def _uses(bench: Bench) -> Jobs:
    frame, documents, regressor = bench.frame, bench.texts, bench.regressor
    given, table = (bench.saved, bench.lines), bench.shop.scratch / "reviews.csv"
    frame.to_csv(table, index=False)

    def scoring(**settings: object) -> Job:
        return native.Scorer(bench.model, **settings).job_from_texts(documents)

    def explain() -> object:
        result = regressor.infer(documents, "tokens")
        return result.tokens, result.sentences

    pooling = "--by", "shop", "--time", "date"
    return {
        "Predict, with contributions": (
            scoring(),
            bench.command("predict", *given),
            lambda: regressor.infer(documents).contributions,
        ),
        "Predict one text a call": (
            None,
            None,
            lambda: [regressor.predict([d]) for d in documents],
        ),
        "Read CSV and predict": (
            None,
            bench.command("predict", bench.saved, table, "--format", "csv"),
            lambda: regressor.predict(pandas.read_csv(table)["text"]),
        ),
        "Find mentions": (
            scoring(mentions=True),
            bench.command("predict", *given, "--mentions"),
            partial(regressor.predict_mentions, documents),
        ),
        "Explain every token and sentence": (
            scoring(detail="tokens"),
            bench.command("predict", *given, "--tokens", "--sentences"),
            explain,
        ),
        "Summarise by group and period": (
            native.Scorer(bench.model, mentions=True).summarizing(
                bench.corpus, frame["shop"], frame["date"]
            ),
            bench.command("summarize", *given, *pooling, "--format", "json"),
            lambda: regressor.summarize(documents, by=frame["shop"], time=frame["date"]).groups(),
        ),
        "Evaluate": (
            partial(native.evaluate, bench.model, bench.corpus),
            bench.command("eval", *given),
            partial(regressor.evaluate, documents, bench.ratings),
        ),
        "Rename, merge and hide topics": (
            native.editing(bench.model),
            bench.command(
                "edit", bench.saved, "--rename", "0=first", "--merge", "1=0", "--hide", 2
            ),
            partial(bench.model.edit_topics, rename={0: "first"}, merge={1: 0}, hide=[2]),
        ),
        "Write the report": (None, bench.command("report", *given, *pooling), None),
    }


def _time(jobs: Jobs, repeats: int) -> dict[str, dict[str, float]]:
    figures = {}
    for name, ways in jobs.items():
        present = {way: job for way, job in zip(INTERFACES, ways, strict=True) if job}
        figures[name] = dict(zip(present, side_by_side([*present.values()], repeats), strict=True))
    return figures


def _measure(shop: Workshop, name: str, split: str) -> list[Table]:
    warnings.simplefilter("ignore", ctrf.FitWarning)  # a small input teaches little
    reviews, figures = shop.rows(name, split), {}
    for count in (SMALL,) if shop.quick else (SMALL, LARGE):
        bench = Bench(shop, reviews[:: max(len(reviews) // count, 1)][:count])
        repeats = shop.scaled(3, 1)
        fits = _time(_fits(bench), repeats if count == SMALL else 1)
        figures[f"{count:,}"] = fits | _time(_uses(bench), repeats)

    def cell(job: str, way: str) -> str:
        timings = [sized[job] for sized in figures.values()]
        if way not in timings[-1]:
            return ""
        text = " / ".join(duration(timing[way]) for timing in timings)
        compared = way != "C" and "C" in timings[-1]
        return text + (f" ({times(timings[-1][way] / timings[-1]['C'])})" if compared else "")

    rows = [[job, *(cell(job, way) for way in INTERFACES)] for job in figures[f"{SMALL:,}"]]
    method = (
        f"Each cell is for {' / '.join(figures)} reviews, and then the larger time against C's. "
        f"The default model with {TOPICS} topics on one thread; medians of 3, but large fits run "
        "once. C starts from texts in memory and Python from a list. The command's time includes "
        "starting, loading the model, reading and writing. Python gives tokens and sentences as "
        "arrays, and mentions and summaries as data frames."
    )
    return [Table(f"Each interface on {name}", ["Job", *INTERFACES], rows, method, figures)]


def measure_english(shop: Workshop) -> list[Table]:
    return _measure(shop, "hotel", "large")


def measure_chinese(shop: Workshop) -> list[Table]:
    return _measure(shop, "chinese", "train")


def measure_thai(shop: Workshop) -> list[Table]:
    return _measure(shop, "thai", "train")
