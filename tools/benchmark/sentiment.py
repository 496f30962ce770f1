"""The sentiment of sentences, against those that people labelled."""

import json
import sys
from statistics import fmean

from .results import Table
from .workshop import Workshop, run

# Each set's labelled sentences, and the reviews to train on.
SETS = {"hotel": ("aspects", "large"), "restaurants": ("polarity", "train")}
FEW = 500
MEASURES = "sign", "three_way"


def _scores(shop: Workshop, data: str, few: bool, *flags: object) -> dict[str, float]:
    labelled, split = SETS[data]
    train = shop.write("few", shop.rows(data, split)[:FEW]) if few else shop.file(data, split)
    gold, model = shop.file(data, labelled), shop.scratch / "sentiment.ctrf"
    said = model.with_suffix(".predictions")
    run(shop.program(), "fit", train, "-o", model, *flags)
    run(shop.program(), "predict", model, gold, "--mentions", "--sentences", into=said)
    return dict(json.loads(run(sys.executable, shop.scorer, "mentions", gold, said)))


def measure_sentences(shop: Workshop) -> list[Table]:
    variants: dict[str, tuple[bool, list[str]]] = {
        "All the reviews": (False, []),
        f"The first {FEW}": (True, []),
        f"The first {FEW}, unsupervised": (True, ["--unsupervised"]),
    }
    rows, figures, seeds = [], {}, range(1, shop.scaled(3, 1) + 1)
    for name, (few, flags) in variants.items():
        means: dict[str, float] = {}
        for data in SETS:
            trials = [_scores(shop, data, few, *flags, "--seed", seed) for seed in seeds]
            means |= {f"{data} {key}": fmean(trial[key] for trial in trials) for key in MEASURES}
        figures[name] = means
        rows.append([name, *(f"{mean:.3f}" for mean in means.values())])
    method = (
        "Sign is the accuracy of the sentiment's sign on positive and negative sentences, and "
        "three-way the macro-F1 of the polarity with neutral ones too. Means of three seeds."
    )
    columns = ["Trained on", *(f"{data}, {key}" for data in SETS for key in ("sign", "three-way"))]
    return [Table("The sentiment of sentences", columns, rows, method, figures)]
