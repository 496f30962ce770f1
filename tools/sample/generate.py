"""Writes the synthetic sample: python tools/sample/generate.py > examples/reviews.jsonl"""

import datetime
import json
import random
import re

from phrases import ASPECTS, HOTELS, OPENINGS, VERDICTS

REVIEWS = 600
SEED = 2010
RATED_ASPECTS = ("rooms", "service")
IMPORTANCE = {"service": 1.6, "cleanliness": 1.6, "rooms": 1.3}
FIRST_DAY, DAYS = datetime.date(2024, 1, 1), 366
#: Complaints about these lean to the end of the year (under 1) or to its start (over 1).
DRIFT = {"noise": 0.35, "food": 2.2}


def say(rng: random.Random, patterns: list[str], count: int = 1) -> list[str]:
    """Up to `count` different sentences, with their choices made."""
    return [
        re.sub(r"\{(.*?)\}", lambda choice: rng.choice(choice[1].split("|")), pattern)
        for pattern in rng.sample(patterns, min(count, len(patterns)))
    ]


def tone(feeling: float) -> int:
    """0 for bad, 1 for middling, 2 for good."""
    return (feeling > -0.35) + (feeling > 0.25)


def stars(rng: random.Random, feeling: float) -> int:
    return min(5, max(1, round(3.05 + 1.3 * feeling + rng.gauss(0, 0.3))))


def day(calendar: random.Random, feelings: dict[str, float]) -> str:
    drift = next((DRIFT[a] for a in DRIFT if a in feelings and tone(feelings[a]) == 0), 1)
    return str(FIRST_DAY + datetime.timedelta(int(DAYS * calendar.random() ** drift)))


def review(rng: random.Random, calendar: random.Random) -> dict[str, str | int]:
    hotel = rng.choice(list(HOTELS))
    mood = rng.gauss(0.1, 0.7)
    feelings = {
        aspect: mood + HOTELS[hotel].get(aspect, 0) + rng.gauss(0, 0.7)
        for aspect in rng.sample(list(ASPECTS), rng.choice((2, 2, 3, 3, 4)))
    }
    weights = {aspect: IMPORTANCE.get(aspect, 0.8) for aspect in feelings}
    overall = sum(weights[a] * feelings[a] for a in feelings) / sum(weights.values())

    sentences = say(rng, OPENINGS) if rng.random() < 0.25 else []
    for aspect, feeling in feelings.items():
        # Strong feelings get more words.
        sentences += say(rng, ASPECTS[aspect][tone(feeling)], 1 + (abs(feeling) > 0.6))
    if rng.random() < 0.4:
        sentences += say(rng, VERDICTS[tone(overall / 2)])

    row: dict[str, str | int] = {"text": " ".join(sentences), "rating": stars(rng, overall)}
    row |= {"hotel": hotel, "date": day(calendar, feelings)}
    return row | {a: stars(rng, feelings[a]) for a in RATED_ASPECTS if a in feelings}


if __name__ == "__main__":
    generator, days = random.Random(SEED), random.Random(SEED + 1)
    for _ in range(REVIEWS):
        print(json.dumps(review(generator, days)))
