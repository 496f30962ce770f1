"""Running the command, and small synthetic reviews for it."""

import csv
import json
import os
import random
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(os.environ.get("CTRF_COMMAND", ROOT / "build/bin/ctrf")).resolve()
ENVIRONMENT = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}

ASPECTS = {
    "service": ("staff desk porter manager waiter", "friendly helpful", "rude slow"),
    "room": ("bed pillow shower carpet window", "spotless cosy", "filthy cramped"),
    "food": ("breakfast coffee dinner buffet bread", "tasty fresh", "stale bland"),
}


def make_reviews(count, seed):
    """Each aspect gets two sentences of praise or blame, and each one praised earns a star."""
    chance = random.Random(seed)
    reviews = []
    for number in range(count):
        liked = {aspect: chance.random() < 0.5 for aspect in ASPECTS}
        sentences = []
        for aspect, (nouns, praise, blame) in ASPECTS.items():
            for _ in range(2):
                words = chance.sample(nouns.split(), 3)
                verdict = chance.choice((praise if liked[aspect] else blame).split())
                sentences.append(f"The {' '.join(words)} was {verdict}.")
        chance.shuffle(sentences)
        reviews.append(
            {
                "id": f"r{number}",
                "text": " ".join(sentences),
                "rating": 1 + sum(liked.values()),
                "service": 5 if liked["service"] else 1,
                "label": "fed" if liked["food"] else "hungry",
                "hotel": chance.choice(["North", "South"]),
            }
        )
    return reviews


def write_jsonl(path, rows):
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return Path(path)


def write_csv(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return Path(path)


def run(*words, stdin=b""):
    done = subprocess.run(
        [str(word) for word in words],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env=ENVIRONMENT,
        timeout=120,
        check=False,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def ctrf(*words, stdin=b""):
    done = run(COMMAND, *words, stdin=stdin)
    assert done.returncode == 0, done.stderr
    return done


def refusal(*words, stdin=b""):
    """The message of a run that must fail."""
    done = run(COMMAND, *words, stdin=stdin)
    assert done.returncode in (1, 2), done.stderr
    return done.stderr[done.stderr.index("ctrf: ") :]


def objects(*words, stdin=b""):
    return [json.loads(line) for line in ctrf(*words, stdin=stdin).stdout.split("\n")[:-1]]


def fitted(*words, stdin=b""):
    """The bytes of a model of three topics, which is left in m.ctrf."""
    ctrf("fit", *words, "-o", "m.ctrf", "--topics", 3, stdin=stdin)
    return Path("m.ctrf").read_bytes()


def r2(model, path, *words):
    return objects("eval", model, path, "--format", "json", *words)[0]["r2"]
