"""Reproduces section 5 of Zhu and Xing's paper from reviews with positive ratings."""

import argparse
import sys
from pathlib import Path


def main() -> None:
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    from benchmark import environment, workshop

    parser = argparse.ArgumentParser(prog="python3 tools/paper", description=__doc__)
    parser.add_argument("train", type=Path, help="JSON Lines with text and rating, or .gz")
    parser.add_argument("test", type=Path, help="the same, for scoring")
    parser.add_argument("--seeds", type=int, help="fits for each point (default: 3)")
    parser.add_argument("--jobs", type=int, default=2, help="fits at a time (default: 2)")
    environment.add_arguments(parser, "paper")
    arguments = parser.parse_args()
    seeds = (2 if arguments.quick else 3) if arguments.seeds is None else arguments.seeds
    if seeds < 2 or arguments.jobs < 1:
        parser.error("--seeds must be at least 2, to show a spread, and --jobs at least 1")
    environment.prepare(parser, arguments)

    limit = workshop.QUICK_DOCUMENTS if arguments.quick else None
    train, test = (workshop.read_rows(path, limit) for path in (arguments.train, arguments.test))
    for path, rows in (arguments.train, train), (arguments.test, test):
        for number, row in enumerate(rows, 1):
            rating = row.get("rating")
            if "text" not in row or not isinstance(rating, int | float) or rating <= 0:
                sys.exit(f"{path}, review {number}: it needs a text and a rating above 0")

    from paper import experiments, report

    study = experiments.Study(train, test, seeds, arguments.output, arguments.quick)
    machine = environment.describe_machine(arguments.build, arguments.quick)
    print(report.write(study, experiments.run(study, arguments.jobs), machine))


if __name__ == "__main__":
    main()
