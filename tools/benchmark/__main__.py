"""Measures ctrf and its peers, and prints Markdown tables."""

import argparse
import importlib
import sys
import tempfile
from pathlib import Path

PARTS = {
    "speed": ["peers"],
    "costs": ["jobs", "ctm", "model"],
    "scaling": ["threads", "growth", "cliffs", "kernel", "stages"],
    "interfaces": ["english", "chinese", "thai"],
    "accuracy": ["default", "topics", "ablation", "paper", "bags"],
    "aspects": ["named", "minilm"],
    "stability": ["recurrence", "purity"],
    "sentiment": ["sentences"],
    "learning": ["curve"],
    "languages": ["scripts"],
    "summary": ["lounge", "quotes", "cost", "recommender"],
    "retraining": ["nights", "copies", "zeros", "balance"],
    "scale": ["large", "million", "streamed", "ranks", "traffic", "warm", "updates"],
}
SCORED = {"accuracy", "aspects", "stability", "sentiment"}


def main() -> None:
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    from benchmark import environment, results, workshop

    names = [f"{part}.{item}" for part, items in PARTS.items() for item in items]
    parser = argparse.ArgumentParser(
        prog="python3 tools/benchmark",
        description=__doc__,
        epilog=f"A part is one of {', '.join(PARTS)}, or one of their items: {', '.join(names)}.",
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="what to measure (default: all)")
    parser.add_argument(
        "--data", type=Path, required=True, help="a folder of hotel/train.jsonl.gz and the rest"
    )
    parser.add_argument("--scorer", type=Path, help="the scoring script, for some parts")
    environment.add_arguments(parser, "benchmark")
    arguments = parser.parse_intermixed_args()
    asked = set(arguments.parts or PARTS)
    if unknown := asked - {*PARTS, *names}:
        parser.error(f"there is no part {min(unknown)!r}; see --help")
    chosen = [name for name in names if {name, name.partition(".")[0]} & asked]
    scored = any(name.partition(".")[0] in SCORED for name in chosen)
    if scored and not (arguments.scorer and arguments.scorer.is_file()):
        parser.error("these parts need --scorer, the path of the scoring script")
    if not arguments.data.is_dir():
        parser.error(f"--data: {arguments.data} is not a folder")
    environment.prepare(parser, arguments)

    # Beside the results, since the usual folder for temporary files may be held in memory.
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=arguments.output) as scratch:
        shop = workshop.Workshop(
            data=arguments.data,
            build=arguments.build,
            output=arguments.output,
            scratch=Path(scratch),
            scorer=arguments.scorer,
            quick=arguments.quick,
        )
        machine = environment.describe_machine(arguments.build, arguments.quick)
        print(machine, end="\n\n", flush=True)
        for name in chosen:
            part, _, item = name.partition(".")
            measure = getattr(importlib.import_module(f"benchmark.{part}"), f"measure_{item}")
            results.record(shop, measure, part, item, PARTS[part], machine)


if __name__ == "__main__":
    main()
