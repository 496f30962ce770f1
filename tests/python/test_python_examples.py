import json
import os
import re
import sys

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import ctrf


def test_the_sample_is_what_its_generator_writes(run, root, sample):
    assert run(sys.executable, root / "tools/sample/generate.py") == sample.read_text()


def test_the_text_helps_a_recommender(run, root, reviews, tmp_path):
    """Each user reviews two items of one hotel and rates them alike. Training has only one of the
    two, so nothing but the text says which items go together."""
    reviews = reviews.sort_values("rating", kind="stable")
    place = reviews.groupby("hotel").cumcount()
    rows = reviews.assign(
        item=reviews.hotel + (place % 11).astype(str), user=reviews.hotel + (place // 2).astype(str)
    )[["user", "item", "rating", "text"]]
    test = place % 2 == 1
    for name, part in ("train", rows[~test]), ("test", rows[test]):
        part.to_json(tmp_path / name, orient="records", lines=True)
    printed = run(sys.executable, root / "examples/ease.py", tmp_path / "train", tmp_path / "test")
    _, errors, recalls = (re.findall(r"\d\.\d+", line) for line in printed.splitlines())
    assert float(errors[1]) < float(errors[0])
    assert float(recalls[1]) > float(recalls[0]) + 0.05


def test_two_mpi_ranks_fit_one_model(run, root, sample, reviews, tmp_path):
    pytest.importorskip("mpi4py")
    loopback = "--mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo"
    launch = f"mpirun -n 2 --oversubscribe {loopback} --mca oob_tcp_if_include lo".split()
    if os.geteuid() == 0:
        launch.append("--allow-run-as-root")
    script, model = root / "examples/mpi_fit.py", tmp_path / "model.ctrf"
    figures = json.loads(run(*launch, sys.executable, "-m", "mpi4py", script, sample, model))
    assert figures["documents"] == 600
    assert ctrf.load(model).score(reviews.text, reviews.rating) > 0.6


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["rating", "classes"])
def test_spark_scores_like_the_package(run, root, sample, train, tmp_path, monkeypatch, kind):
    pytest.importorskip("pyspark")
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("PYSPARK_SUBMIT_ARGS", "--conf spark.ui.enabled=false pyspark-shell")
    if kind == "classes":
        estimator = ctrf.Classifier(7, features="hotel").fit(train, 2 * train.rating)
    else:
        estimator = ctrf.Regressor(7).fit(train.text, train.rating)
    estimator.save(tmp_path / "model.ctrf")
    script = root / "examples/spark_score.py"
    run(sys.executable, script, "model.ctrf", sample, "scored", cwd=tmp_path)
    scored = pd.concat(pd.read_json(part, lines=True) for part in tmp_path.glob("scored/*.json"))
    assert len(scored) == 600
    assert_allclose(scored.prediction, estimator.predict(scored))
    assert_allclose(scored.topics.tolist(), estimator.transform(scored), atol=1e-6)
