"""Measures what the package adds to the library's own time: overhead.py MODEL REVIEWS.jsonl[.gz]"""

import sys
import time
from collections.abc import Callable

import pandas as pd

import ctrf
from ctrf._documents import _pack, create_corpus
from ctrf._library import Handle, call, lib
from ctrf._options import Options

REPEATS = 15


def main(model_path: str, reviews_path: str) -> None:
    regressor = ctrf.load(model_path).set_params(threads=1)
    column = pd.read_json(reviews_path, lines=True).text
    texts = column.tolist()
    joined, offsets = _pack([text.encode() for text in texts])
    options = Options({"threads": 1})

    def library_alone() -> None:
        corpus, result = create_corpus(), Handle(lib.ctrf_result_free, lib.ctrf_result_create)
        call(lib.ctrf_corpus_add_texts, corpus, joined, offsets.ctypes, len(texts))
        call(lib.ctrf_infer, regressor.model_.handle, corpus, options.handle, result)

    ways: dict[str, Callable[[], object]] = {
        "library alone": library_alone,
        "a list": lambda: regressor.predict(texts),
        "a pandas column": lambda: regressor.predict(column),
        "one at a time": lambda: [regressor.predict([text]) for text in texts],
    }
    best = dict.fromkeys(ways, float("inf"))
    for _ in range(REPEATS):
        for name, way in ways.items():
            start = time.process_time()
            way()
            best[name] = min(best[name], time.process_time() - start)
    for name, seconds in best.items():
        added = seconds / best["library alone"] - 1
        print(f"{name:16} {1e6 * seconds / len(texts):7.1f} µs a document {added:+7.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
