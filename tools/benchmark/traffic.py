"""Counts what a rank hands to the cluster callbacks, with two ranks as threads of this process."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

import ctrf

from .workshop import TOPICS, Row, ratings, texts

RANKS = 2


class Call(NamedTuple):
    gathers: bool
    bytes: int


def record_calls(rows: list[Row]) -> tuple[list[Call], ctrf.Model]:
    """Rank 0's calls in a fit, and the model."""
    barrier, offered = threading.Barrier(RANKS), list[Any]([None] * RANKS)
    calls: list[Call] = []

    def fit(rank: int) -> ctrf.Model:
        def exchange(values: Any, gathers: bool) -> list[Any]:
            if rank == 0:
                calls.append(Call(gathers, values.nbytes))
            offered[rank] = values.copy()
            barrier.wait()
            everyone = list(offered)
            barrier.wait()
            return everyone

        cluster = ctrf.Cluster(
            rank,
            RANKS,
            lambda values: np.sum(exchange(values, False), axis=0, out=values),
            lambda sent, received: np.concatenate(exchange(sent, True), out=received),
        )
        shard, estimator = rows[rank::RANKS], ctrf.Regressor(TOPICS, threads=1, log_response=True)
        try:
            return estimator.fit(texts(shard), ratings(shard), cluster=cluster).model_
        except BaseException:
            barrier.abort()
            raise

    with ThreadPoolExecutor(RANKS) as pool:
        return calls, list(pool.map(fit, range(RANKS)))[0]


def batches(calls: list[Call], model: ctrf.Model) -> list[list[Call]]:
    """The calls from each EM batch's sum of word counts up to the next one's."""
    # That table has a float for each word and topic, and its rows are padded by less than 16.
    least, most = (4 * len(model.words) * (model.topic_count + extra) for extra in (0, 16))
    sums = Counter(call for call in calls if not call.gathers and least <= call.bytes <= most)
    [(word_counts, _)] = sums.most_common(1)
    starts = [number for number, call in enumerate(calls) if call == word_counts]
    return [calls[start:end] for start, end in zip(starts, starts[1:], strict=False)]
