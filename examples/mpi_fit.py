"""One fit over several MPI ranks, each holding a part of the reviews.

mpirun -n 2 python -m mpi4py examples/mpi_fit.py examples/reviews.jsonl model.ctrf
"""

import itertools
import json
import sys

from mpi4py import MPI

import ctrf


def main(reviews_path: str, model_path: str) -> None:
    world = MPI.COMM_WORLD
    cluster = ctrf.Cluster(
        world.rank,
        world.size,
        allreduce=lambda values: world.Allreduce(MPI.IN_PLACE, values),
        allgather=world.Allgather,
    )
    with open(reviews_path, encoding="utf-8") as lines:
        shard = [json.loads(line) for line in itertools.islice(lines, world.rank, None, world.size)]
    texts, ratings = [row["text"] for row in shard], [row["rating"] for row in shard]

    # Every rank ends with the same model.
    regressor = ctrf.Regressor(topics=8).fit(texts, ratings, cluster=cluster)
    if world.rank == 0:
        regressor.save(model_path)
        print(json.dumps(regressor.model_.figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
