"""Where a run finds its data and programs, and the reviews that it reads."""

import gzip
import hashlib
import json
import math
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

Row = dict[str, Any]
T = TypeVar("T")
TOPICS = 20
QUICK_DOCUMENTS = 200


def read_rows(path: Path, limit: int | None = None) -> list[Row]:
    """Under a limit the rows are evenly spaced, since a file may be sorted."""
    if not path.is_file():
        sys.exit(f"{path} is missing")
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        lines = list(filter(str.strip, file))
    step = max(len(lines) // limit, 1) if limit else 1
    return [json.loads(line) for line in lines[::step][:limit]]


def texts(rows: Iterable[Row]) -> list[str]:
    return [row["text"] for row in rows]


def ratings(rows: Iterable[Row]) -> list[float]:
    return [float(row["rating"]) for row in rows]


def log_ratings(rows: Iterable[Row]) -> list[float]:
    return [math.log(row["rating"]) for row in rows]


def cached(folder: Path, inputs: object, compute: Callable[[], T]) -> T:
    """The result of an earlier run on the same inputs, or else a new one. For untimed peers."""
    path = folder / "cache" / f"{hashlib.sha256(json.dumps(inputs).encode()).hexdigest()}.json"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        unfinished = path.with_suffix(".new")
        unfinished.write_text(json.dumps(compute()))
        unfinished.replace(path)
    result: T = json.loads(path.read_text())
    return result


def run(*words: object, into: Path | None = None) -> str:
    """Runs a program, and returns its output unless that goes into a file."""
    line = [str(word) for word in words]
    if into is None:
        done = subprocess.run(line, capture_output=True, text=True)
    else:
        with into.open("wb") as output:
            done = subprocess.run(line, stdout=output, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(line)} failed ({done.returncode}):\n{done.stderr}")
    return done.stdout or ""


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Workshop:
    data: Path
    build: Path
    output: Path
    scratch: Path
    scorer: Path | None
    quick: bool

    def program(self, name: str = "ctrf") -> Path:
        path = self.build / "bin" / name
        if not path.exists():
            sys.exit(f"{path} is missing: build it first")
        return path

    def scaled(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    def rows(self, name: str, split: str) -> list[Row]:
        few = QUICK_DOCUMENTS * (3 if split == "large" else 1)
        return read_rows(self.data / name / f"{split}.jsonl.gz", few if self.quick else None)

    def write(self, name: str, rows: Iterable[Row]) -> Path:
        path = self.scratch / f"{name}.jsonl"
        with path.open("w", encoding="utf-8") as lines:
            lines.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        return path

    def file(self, name: str, split: str) -> Path:
        """The same rows, not compressed."""
        path = self.scratch / f"{name}-{split}.jsonl"
        return path if path.exists() else self.write(path.stem, self.rows(name, split))

    def predict(self, model: Path, test: Path) -> Path:
        path = model.with_suffix(".predictions")
        run(self.program(), "predict", model, test, "--format", "jsonl", "--threads", 1, into=path)
        return path

    def time_internals(self, model: Path, rows: list[Row]) -> dict[str, Any]:
        path = self.scratch / "documents.txt"
        path.write_text("".join(" ".join(text.split()) + "\n" for text in texts(rows)), "utf-8")
        return dict(json.loads(run(self.program("time_internals"), model, path)))

    def cost(self, *words: object) -> Cost:
        # A direct child's peak would start from this process's size, so GNU time stands between.
        peak = self.scratch / "peak"
        start = time.perf_counter()
        run("time", "-f", "%M", "-o", peak, *words)
        return Cost(time.perf_counter() - start, 1024 * int(peak.read_text()))
