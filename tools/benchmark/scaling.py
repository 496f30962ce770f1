"""How ctrf's time grows with threads, input and topics, and how near the kernel is to the peak."""

import json
import re
import string
from collections.abc import Sequence
from typing import Any

import numpy as np

from ctrf import Document

from . import native
from .measuring import timed
from .results import Table, duration, times
from .workshop import TOPICS, Row, Workshop, ratings, run, texts

CYRILLIC = "абцдефгхийклмнопщрстувшжыз"
STAGES = "fit", "inference"


def _time(
    documents: Sequence[Any], responses: list[float], repeats: int, **settings: Any
) -> dict[str, float]:
    """A fit, and then inference on the same documents."""
    corpus = native.corpus(documents, responses)
    fit, model = timed(lambda: native.fit(corpus, settings), repeats)
    inference, _ = timed(native.Scorer(model, **settings).job(corpus), max(repeats, 3))
    tokens = sum(native.token_counts(native.annotate(corpus, {})))
    return {"fit": fit, "inference": inference, "tokens": tokens, "rounds": model.figures["rounds"]}


def _time_rows(rows: list[Row], repeats: int, **settings: Any) -> dict[str, float]:
    return _time(texts(rows), ratings(rows), repeats, **settings)


def measure_threads(shop: Workshop) -> list[Table]:
    reviews, rows, figures = shop.rows("hotel", "train"), [], {}
    for preset in "default", "paper":
        settings: native.Settings = {"preset": preset, "log_response": True}
        runs = [
            [_time_rows(reviews, 1, threads=threads, **settings) for threads in (1, 2)]
            for _ in range(shop.scaled(15, 1))
        ]
        one, two = (
            {stage: float(np.median([each[stage] for each in side])) for stage in STAGES}
            for side in zip(*runs, strict=True)
        )
        figures[preset] = {"one": one, "two": two}
        for stage in STAGES:
            gain = one[stage] / two[stage]
            rows.append(
                [f"{stage.capitalize()}, {preset} preset", duration(one[stage])]
                + [duration(two[stage]), times(gain), f"{np.clip(2 / gain - 1, 0, 1):.0%}"]
            )
    method = (
        "hotel from raw text. Medians of 15 runs, with one and two threads in turn. By Amdahl's "
        "law the serial share is 2 / gain − 1."
    )
    columns = ["Job", "One thread", "Two threads", "Gain", "Serial share"]
    return [Table("Threads", columns, rows, method, figures)]


def _stages(shop: Workshop, rows: list[Row], *settings: object) -> dict[str, dict[str, float]]:
    path = shop.scratch / "rated.txt"
    lines = (f"{row['rating']} {' '.join(row['text'].split())}\n" for row in rows)
    path.write_text("".join(lines), "utf-8")
    return dict(json.loads(run(shop.program("time_stages"), path, *settings)))


def measure_stages(shop: Workshop) -> list[Table]:
    stages = _stages(shop, shop.rows("hotel", "large"))
    keys = "all", "serial", "spread"
    whole = {key: sum(stage[key] for stage in stages.values()) for key in keys}
    stages["the whole fit"] = whole
    rows = [
        [name.capitalize(), duration(stage["all"]), f"{stage['serial'] / whole['all']:.1%}"]
        + [duration(stage["spread"])]
        for name, stage in stages.items()
    ]
    method = (
        "hotel's large set, in processor time on one thread. Serial work is outside the pool's "
        "tasks, as a share of the whole fit. The estimate lets each job last as long as its "
        "longest task, or a sixteenth of all its tasks."
    )
    columns = ["Stage", "Time", "Serial", "Estimate for 16 cores"]
    return [Table("A fit by stage", columns, rows, method, stages)]


def _lengthened(rows: list[Row], factor: int) -> list[Row]:
    """Joins reviews of like rating, `factor` at a time."""
    ordered = sorted(rows, key=lambda row: row["rating"])
    groups = [ordered[start : start + factor] for start in range(0, len(rows), factor)]
    return [{"text": " ".join(texts(group)), "rating": group[0]["rating"]} for group in groups]


def measure_growth(shop: Workshop) -> list[Table]:
    many = shop.rows("hotel", "large")[:25000]
    few, repeats = many[: len(many) // 10], shop.scaled(3, 1)
    base = _time_rows(few, repeats, topics=TOPICS)
    cases = {
        f"{len(few):,} reviews, K = {TOPICS}": base,
        "10 times the reviews": _time_rows(many, 1),
        "10 times their length": _time_rows(_lengthened(many, 10), 1),
        "K = 200": _time_rows(few, 1, topics=200),
        "K = 1,000": _time_rows(few, 1, topics=shop.scaled(1000, 300)),
    }
    rows = [
        [name, f"{case['tokens']:,}", f"{case['rounds']:.0f}"]
        + [f"{duration(case[stage])} ({times(case[stage] / base[stage])})" for stage in STAGES]
        for name, case in cases.items()
    ]
    method = (
        "The default model on one thread, on reviews from hotel's large set. A long review is ten "
        "of like rating, joined. Times are medians of 3, but the larger fits run once."
    )
    columns = ["Input", "Tokens", "Rounds", "Fit", "Inference"]
    return [Table("Growth", columns, rows, method, cases)]


def _with_real_features(rows: list[Row]) -> list[Document]:
    """No two tokens have the same values, so none can share potentials."""
    random = np.random.default_rng(1)
    return [
        Document(
            words,
            sentence_starts=[i == 0 or words[i - 1] in (".", "!", "?") for i in range(len(words))],
            token_features={name: random.normal(size=len(words)) for name in "abc"},
        )
        for words in native.tokens(rows, {})
    ]


def measure_cliffs(shop: Workshop) -> list[Table]:
    hotel, repeats = shop.rows("hotel", "train"), shop.scaled(3, 1)
    plain, responses = texts(hotel), ratings(hotel)
    cyrillic = str.maketrans(string.ascii_letters, CYRILLIC + CYRILLIC.upper())
    variants: dict[str, Sequence[Any]] = {
        "hotel": plain,
        "hotel, each review one sentence": [re.sub(r"[.!?…\n]", " ", text) for text in plain],
        "hotel, three real-valued token features": _with_real_features(hotel),
        "hotel, in Cyrillic letters": [text.translate(cyrillic) for text in plain],
    }
    cases = {name: _time(documents, responses, repeats) for name, documents in variants.items()}
    cases["clothing (short texts)"] = _time_rows(shop.rows("clothing", "train"), repeats)
    cases["restaurants_fr (French)"] = _time_rows(shop.rows("restaurants_fr", "train"), repeats)

    def per_token(case: dict[str, float], stage: str) -> str:
        own, base = (each[stage] / each["tokens"] for each in (case, cases["hotel"]))
        return f"{own * 1e9:,.0f} ns ({times(own / base)})"

    rows = [
        [name, f"{case['tokens']:,}", *(per_token(case, stage) for stage in STAGES)]
        for name, case in cases.items()
    ]
    method = "The default model on one thread, medians of 3. Stop words and marks are tokens too."
    return [Table("Time per token", ["Input", "Tokens", "Fit", "Inference"], rows, method, cases)]


def measure_kernel(shop: Workshop) -> list[Table]:
    train = shop.rows("hotel", "train")
    model = shop.scratch / "kernel.ctrf"
    rows, figures = [], {}
    for preset, topics in ("default", TOPICS), ("paper", TOPICS), ("default", 64):
        native.fit(native.rated(train), {"preset": preset, "topics": topics}).save(model)
        seen = shop.time_internals(model, train)
        name = f"{preset}, K = {topics}"
        figures[name] = seen
        useful, issued = (seen[key] / seen["seconds"] for key in ("flops", "padded_flops"))
        peak = seen["peak_flops_a_second"]
        rows.append(
            [name, f"{seen['seconds'] / seen['nodes'] * 1e9:.1f} ns", f"{useful / 1e9:.1f}"]
            + [f"{peak / 1e9:.1f}", f"{useful / peak:.0%}", f"{issued / peak:.0%}"]
        )
    method = (
        "One evaluation of the objective and its gradient, on hotel's reviews. The time is the "
        "whole evaluation's, but only the forward-backward sweep's arithmetic is counted: 17 "
        "operations a topic at a linked node of a chain, and 5 at a chain's first. The peak is a "
        "loop of independent single-precision multiply-adds at the kernel's vector width, on one "
        "core. Padding is the unused lanes of the last vector."
    )
    columns = ["Model", "Time a node", "GFLOP/s", "Peak GFLOP/s", "Of the peak", "With padding"]
    return [Table("The kernel against the arithmetic peak", columns, rows, method, figures)]
