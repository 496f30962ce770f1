"""Large corpora, streaming, several ranks and warm starts, on hotel's large set."""

import functools
import itertools
import os
import random
import statistics
from pathlib import Path

import numpy as np
from sklearn.metrics import r2_score

from ctrf import Model

from . import native, traffic
from .measuring import Gauge, alone, timed
from .results import Table, duration, size, times
from .ridge import ridge
from .workshop import Cost, Workshop, log_ratings, read_rows, texts

RUNS = 3
RIDGE_PENALTY = 1.0  # larger than for the small set
#: Open MPI's ranks then talk through shared memory, and to the launcher on loopback alone.
LOCAL = "--mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo --oversubscribe"
MANY_RANKS, BYTES_A_SECOND = 64, 10e9 / 8
COLUMNS = ["Fit", "Time", "Peak memory", "Test R²"]
Figures = dict[str, float]


def _model(shop: Workshop, name: str = "scale") -> Path:
    return shop.scratch / f"{name}.ctrf"


def _r2(shop: Workshop, model: Path) -> float:
    output = read_rows(shop.predict(model, shop.file("hotel", "test")))
    predictions = np.log([row["prediction"] for row in output])
    return float(r2_score(log_ratings(shop.rows("hotel", "test")), predictions))


def _scored(shop: Workshop, cost: Cost, name: str = "scale") -> Figures:
    return {**cost._asdict(), "r2": _r2(shop, _model(shop, name))}


def _fit_words(shop: Workshop, train: Path, name: str, threads: int) -> list[object]:
    scratch = "--set", f"scratch_directory={shop.scratch}"
    return [
        "fit",
        train,
        "-o",
        _model(shop, name),
        "--log-response",
        "--threads",
        threads,
        *scratch,
    ]


def _typical(shop: Workshop, *words: object) -> Cost:
    costs = sorted(shop.cost(*words) for _ in range(shop.scaled(RUNS, 1)))
    return costs[len(costs) // 2]


def _fit(shop: Workshop, train: Path, *flags: object, name: str = "scale") -> Figures:
    words = _fit_words(shop, train, name, 2)
    return _scored(shop, _typical(shop, shop.program(), *words, *flags), name)


def _table(title: str, fits: dict[str, Figures], method: str) -> Table:
    """Every fit after the first is compared with it."""
    first, rows = next(iter(fits.values())), []
    for name, fit in fits.items():
        row = [name, duration(fit["seconds"]), size(fit["peak_bytes"]), f"{fit['r2']:.4f}"]
        if fit is not first:
            row[1] += f" ({times(fit['seconds'] / first['seconds'])})"
            row[3] += f" ({fit['r2'] - first['r2']:+.4f})"
        rows.append(row)
    return Table(
        title, COLUMNS, rows, f"{method} A command's time is the median of {RUNS} runs.", dict(fits)
    )


def _ridge(shop: Workshop) -> Figures:
    train, test = shop.rows("hotel", "large"), shop.rows("hotel", "test")
    gauge, model = Gauge(), ridge(2, RIDGE_PENALTY)
    seconds, _ = timed(lambda: model.fit(texts(train), log_ratings(train)))
    peak = gauge.read()["process_bytes"]
    return {
        "seconds": seconds,
        "peak_bytes": peak,
        "r2": model.score(texts(test), log_ratings(test)),
    }


@functools.cache
def large_ridge(shop: Workshop) -> Figures:
    return alone(_ridge, shop)


@functools.cache
def large_fit(shop: Workshop) -> Figures:
    return _fit(shop, shop.file("hotel", "large"))


def measure_large(shop: Workshop) -> list[Table]:
    large = shop.file("hotel", "large")
    fits = {
        "bigram ridge, one fit": large_ridge(shop),
        "ctrf": large_fit(shop),
        "ctrf, max-margin": _fit(shop, large, "--method", "maxmargin"),
    }
    method = (
        "ctrf is the command on two threads, with reading and saving. Ridge starts from texts in "
        "memory, on one thread. Memory is the whole process's."
    )
    return [_table("The large set", fits, method)]


def measure_million(shop: Workshop) -> list[Table]:
    lines = shop.file("hotel", "large").read_bytes().splitlines(keepends=True)
    path, fewer, fits = shop.scratch / "repeated.jsonl", shop.scaled(100_000, 200), {}
    for count in fewer, 10 * fewer:
        with path.open("wb") as file:
            file.writelines(itertools.islice(itertools.cycle(lines), count))
        fits[f"{count:,} reviews"] = _fit(shop, path, "--set", "keep_copies=true")
    path.unlink()
    method = (
        "The command on two threads. The files repeat the large set, so they measure time and "
        "memory only."
    )
    return [_table("Ten times the reviews", fits, method)]


def _in_memory(shop: Workshop) -> Figures:
    corpus, gauge = native.rated(shop.rows("hotel", "large")), Gauge()
    settings = {"log_response": True, "threads": 2, "memory_mb": 100_000}
    seconds, model = timed(lambda: native.fit(corpus, settings))
    model.save(_model(shop))
    return _scored(shop, Cost(seconds, int(gauge.read()["process_bytes"])))


def measure_streamed(shop: Workshop) -> list[Table]:
    rows = shop.rows("hotel", "large")
    streamed = "--stream", "--set", "memory_mb=0"
    by_rating = shop.write("sorted", sorted(rows, key=lambda row: row["rating"]))
    shuffled = shop.write("shuffled", random.Random(1).sample(rows, len(rows)))
    fits = {
        "In memory": alone(_in_memory, shop),
        "Streamed": _fit(shop, shop.file("hotel", "large"), *streamed),
        "Streamed, shuffled": _fit(shop, shuffled, *streamed),
        "Streamed, sorted by rating": _fit(shop, by_rating, *streamed),
    }
    method = (
        "The large set on two threads. In memory is the C API on a filled corpus, in a Python "
        "process. Streamed is the command with `--stream --set memory_mb=0`, which keeps no "
        "document in memory."
    )
    return [_table("Streaming and the order of the file", fits, method)]


def measure_ranks(shop: Workshop) -> list[Table]:
    rows, fits = shop.rows("hotel", "large"), {}
    launch = ["mpirun", *LOCAL.split(), *(["--allow-run-as-root"] if os.geteuid() == 0 else [])]
    for name, ranks in ("One rank", 1), ("Two ranks", 2):
        for rank in range(ranks):
            shop.write(f"shard-{rank}", rows[rank::ranks])
        fit = _fit_words(shop, shop.scratch / "shard-{rank}.jsonl", "scale", 1)
        fits[name] = _scored(
            shop, _typical(shop, *launch, "-n", ranks, shop.program("ctrf-mpi"), *fit)
        )
    gain = fits["One rank"]["seconds"] / fits["Two ranks"]["seconds"]
    method = (
        f"Two ranks are {times(gain)} as fast. `mpirun ctrf-mpi fit` on the large set, on one "
        "machine, with one thread and one shard a rank. Times include the launch, and memory is "
        "the largest process's."
    )
    return [_table("MPI", fits, method)]


def measure_traffic(shop: Workshop) -> list[Table]:
    calls, model = traffic.record_calls(shop.rows("hotel", "large"))
    batches = traffic.batches(calls, model)
    typical = statistics.median_low(batches_bytes := [sum(c.bytes for c in b) for b in batches])
    parts = {"One EM batch": batches[batches_bytes.index(typical)], "The whole fit": calls}
    rows, figures = [], {"batches": len(batches) + 1.0}
    for name, part in parts.items():
        gathered = sum(call.bytes for call in part if call.gathers)
        summed = sum(call.bytes for call in part) - gathered
        ring = 2 * (MANY_RANKS - 1) / MANY_RANKS * summed + (MANY_RANKS - 1) * gathered
        figures |= {f"{name}: allreduce": summed, f"{name}: allgather": gathered}
        rows.append(
            [name, f"{len(part):,}", size(summed), size(gathered)]
            + [f"{size(ring)}, {duration(ring / BYTES_A_SECOND)}"]
        )
    method = (
        f"The bytes that one of two ranks hands to the cluster callbacks, on the large set: "
        f"{len(model.words):,} words, K = {model.topic_count}, {len(batches) + 1} EM batches. The "
        f"last column is an estimate, not a measurement: what one of {MANY_RANKS} ranks would send "
        "in ring algorithms with shards of this size and the same vocabulary, and its time at "
        "10 Gbit/s without latency."
    )
    columns = ["Span", "Calls", "Allreduce", "Allgather", f"Estimate for {MANY_RANKS} ranks"]
    return [Table("What a rank sends", columns, rows, method, figures)]


def _similarities(new: Model, old: Model) -> np.typing.NDArray[np.float32]:
    """Bhattacharyya coefficients, as new by old topics."""
    _, in_new, in_old = np.intersect1d(new.words, old.words, return_indices=True)
    roots = np.sqrt(new.word_probabilities[:, in_new]), np.sqrt(old.word_probabilities[:, in_old])
    return np.asarray(roots[0] @ roots[1].T, np.float32)


def measure_warm(shop: Workshop) -> list[Table]:
    rows = shop.rows("hotel", "large")
    known = len(rows) * 10 // 11
    today, new = shop.write("today", rows), shop.write("new", rows[known:])
    fits = {
        "Cold": _fit(shop, today),
        "The day before": _fit(shop, shop.write("yesterday", rows[:known]), name="old"),
    }
    starts: dict[str, tuple[Path, str]] = {
        "Update, from the file with the new reviews appended": (today, "auto"),
        "Update, from the new reviews alone": (new, "auto"),
        "Full fit, from the old topics": (today, "all"),
    }
    old, likenesses = _model(shop, "old"), []
    for name, (file, documents) in starts.items():
        fits[name] = _fit(shop, file, "--from", old, "--set", f"warm_documents={documents}")
        likenesses.append(_similarities(Model.load(_model(shop)), Model.load(old)))
    similar = np.array(likenesses)
    is_own = np.eye(similar.shape[1], dtype=bool)
    kept = int((similar.argmax(axis=2) == np.arange(len(is_own))).all(axis=0).sum())
    own, others = float(similar[:, is_own].min()), float(similar[:, ~is_own].max())
    method = (
        f"In all three, {kept} of {len(is_own)} topics match their old number best. By the "
        f"Bhattacharyya coefficient of their words, each is at least {own:.2f} like its old self, "
        f"and at most {others:.2f} like another. The command on two threads fits the large set, "
        "starting from a model of its first ten elevenths."
    )
    table = _table("A warm start with 10% new reviews", fits, method)
    table.figures |= {
        "topics": len(is_own),
        "topics_kept": kept,
        "least_similarity_to_old_self": own,
    }
    return [table]


def measure_updates(shop: Workshop) -> list[Table]:
    rows, model = shop.rows("hotel", "large"), _model(shop)
    step = len(rows) // 12
    fits = {"A third of the reviews": _fit(shop, shop.write("first", rows[: 4 * step]))}
    for first in range(4 * step, 12 * step, step):
        before = model.rename(_model(shop, "old"))
        last = _fit(shop, shop.write("next", rows[first : first + step]), "--from", before)
    fits["After the last of eight updates with the rest"] = last
    fits["All of them at once"] = _fit(shop, shop.file("hotel", "large"))
    return [_table("Many updates", fits, "The command on two threads, on the large set.")]
