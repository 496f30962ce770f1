"""Runs the benchmark and the paper's experiments on the synthetic sample. No time is judged."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("tomotopy")
pytest.importorskip("matplotlib")

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CTRF_COMMAND", ROOT / "build/bin/ctrf")).resolve().parents[1]
SCORER = ROOT.parent / "shared/score.py"
SETS = "hotel", "paper", "yelp", "movie", "clothing", "restaurants_fr", "newsgroups"
SETS += "instruments", "chinese", "japanese", "thai"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """The sample, standing in for every data set."""
    folder = tmp_path_factory.mktemp("data")
    rows = map(json.loads, (ROOT / "examples/reviews.jsonl").read_text().splitlines())
    lines = [
        json.dumps({**row, "label": "good" if row["rating"] > 3 else "bad"}) + "\n" for row in rows
    ]
    splits = {"train": lines[:200], "large": lines[:450], "test": lines[450:]}
    for name in SETS:
        (folder / name).mkdir()
        for split, chosen in splits.items():
            packed = gzip.compress("".join(chosen).encode(), 1)
            (folder / name / f"{split}.jsonl.gz").write_bytes(packed)
    return folder


def tool(name, output, *arguments, status=0, **variables):
    line = [sys.executable, ROOT / "tools" / name, "--quick", "--build", BUILD, "-o", output]
    done = subprocess.run(
        [*line, *arguments], capture_output=True, text=True, env=os.environ | variables
    )
    assert done.returncode == status, done.stderr
    return done


def figures(output, part, item):
    """Those of the item's first table."""
    tables = json.loads((output / f"{part}.json").read_text())[item]["figures"]
    return next(iter(tables.values()))


def is_png(path):
    return path.read_bytes().startswith(b"\x89PNG")


def test_costs_times_models_that_have_learned(data, tmp_path):
    printed = tool("benchmark", tmp_path, "--data", data, "costs").stdout
    jobs = figures(tmp_path, "costs", "jobs")
    assert jobs["ctrf default"]["r2"] > 0.3
    assert jobs["bigram ridge"]["r2"] > 0.3
    assert figures(tmp_path, "costs", "ctm")["seconds_npmi_passes"]["tomotopy"][-1][2] == 10
    assert figures(tmp_path, "costs", "model")["paper"]["bytes"] > 0
    assert "| One raw document, 99th percentile |" in printed
    assert is_png(tmp_path / "accuracy-against-time.png")


def test_languages_counts_function_words_and_beats_chance(data, tmp_path):
    pytest.importorskip("stopwordsiso")
    tool("benchmark", tmp_path, "--data", data, "languages")
    mixed = figures(tmp_path, "languages", "scripts")["yelp+restaurants_fr"]
    assert min(mixed["score"], mixed["baseline"]) > 0.65
    assert 0 < mixed["function_words"] < 0.2


def test_speed_races_every_peer_on_every_set(data, tmp_path):
    hub = pytest.importorskip("huggingface_hub")
    try:
        hub.hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")
    except OSError:
        pytest.skip("MiniLM cannot be downloaded")
    tool("benchmark", tmp_path, "--data", data, "speed")
    races = figures(tmp_path, "speed", "peers")
    scores = races.pop("r2")["hotel"]
    assert scores["ctrf"] > 0.3 and scores["fastText"] > 0.1
    assert [len(by_set) for by_set in races.values()] == [3, 3, 3, 3, 3, 1, 3]


def test_coherence_of_words_together_independent_and_apart(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    from benchmark.peers import Coherence

    coherence = Coherence(["Bed, pillow; Wi-Fi", "bed pillow", "pool wi-fi", "pool"])
    pairs = ["bed", "pillow"], ["bed", "wi-fi"], ["bed", "pool"]
    assert [coherence([pair]) for pair in pairs] == pytest.approx([1, 0, -1])


def test_an_item_run_alone_keeps_the_others_and_names_its_kernel(data, tmp_path):
    tool("benchmark", tmp_path, "--data", data, "scaling")
    before = figures(tmp_path, "scaling", "growth")
    assert before["10 times their length"]["tokens"] == before["10 times the reviews"]["tokens"]
    tool("benchmark", tmp_path, "--data", data, "scaling.kernel", CTRF_KERNEL="baseline")
    assert figures(tmp_path, "scaling", "growth") == before
    kernel = figures(tmp_path, "scaling", "kernel")["default, K = 20"]
    assert kernel["kernel"] == "baseline"
    assert 5 * 20 < kernel["flops"] / kernel["nodes"] < 17 * 20
    assert "baseline kernel" in (tmp_path / "scaling.md").read_text()


def test_interfaces_and_scale(data, tmp_path):
    items = ["large", "million", "streamed", "traffic", "warm"]
    tool(
        "benchmark", tmp_path, "--data", data, "interfaces.english", *(f"scale.{i}" for i in items)
    )
    assert figures(tmp_path, "interfaces", "english")["100"]["Fit"].keys() == {
        "C",
        "Command",
        "Python",
    }
    assert all(fit["r2"] > 0.3 for fit in figures(tmp_path, "scale", "streamed").values())
    sent = figures(tmp_path, "scale", "traffic")
    assert 0 < sent["One EM batch: allreduce"] < sent["The whole fit: allreduce"]
    warm = figures(tmp_path, "scale", "warm")
    assert warm["topics_kept"] == warm["topics"] > 5


@pytest.mark.skipif(
    not (shutil.which("mpirun") and (BUILD / "bin/ctrf-mpi").exists()), reason="no MPI"
)
def test_ranks(data, tmp_path):
    tool("benchmark", tmp_path, "--data", data, "scale.ranks")
    assert figures(tmp_path, "scale", "ranks")["Two ranks"]["r2"] > 0.3


@pytest.mark.skipif(not SCORER.exists(), reason="no scoring script")
def test_accuracy(data, tmp_path):
    printed = tool("benchmark", tmp_path, "--data", data, "--scorer", SCORER, "accuracy").stdout
    [trial] = figures(tmp_path, "accuracy", "default")["yelp maxmargin"]
    assert trial["score"] > 0.3
    assert trial["coverage"] > 0.5
    assert 0.2 < figures(tmp_path, "accuracy", "default")["baselines"]["yelp"] < 1
    assert printed.count("(chosen)") == 1


@pytest.mark.skipif(not SCORER.exists(), reason="no scoring script")
def test_named_topics_are_scored_against_labels(data, tmp_path):
    labels = [("Rude staff.", "staff"), ("A fine breakfast.", "breakfast")] * 4
    rows = ({"text": text, "aspects": {name: "positive"}} for text, name in labels)
    packed = gzip.compress("".join(json.dumps(row) + "\n" for row in rows).encode())
    folder = tmp_path / "data"
    for name in "hotel", "restaurants":
        shutil.copytree(data / "hotel", folder / name)
        (folder / name / "seeds.txt").write_text("breakfast: coffee, breakfast\nstaff: staff\n")
        for split in "aspects", "mixed":
            (folder / name / f"{split}.jsonl.gz").write_bytes(packed)
    tool("benchmark", tmp_path, "--data", folder, "--scorer", SCORER, "aspects.named")
    assert figures(tmp_path, "aspects", "named")["Five seeds a topic"]["hotel"]["choice"] == 1


@pytest.mark.skipif(not SCORER.exists(), reason="no scoring script")
def test_sentiment_is_scored_against_labels(data, tmp_path):
    labels = {"Lovely staff.": "positive", "A filthy room.": "negative", "We came.": "neutral"}
    lines = "".join(json.dumps({"text": t, "polarity": p}) + "\n" for t, p in labels.items())
    folder = tmp_path / "data"
    for name, split in ("hotel", "aspects"), ("restaurants", "polarity"):
        shutil.copytree(data / "hotel", folder / name)
        (folder / name / f"{split}.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    tool("benchmark", tmp_path, "--data", folder, "--scorer", SCORER, "sentiment")
    assert figures(tmp_path, "sentiment", "sentences")["All the reviews"]["hotel sign"] == 1


def test_the_learning_curve_has_every_model(data, tmp_path):
    tool("benchmark", tmp_path, "--data", data, "learning")
    curve = figures(tmp_path, "learning", "curve")
    assert len(curve) == 5 and curve["100 ctrf"]["yelp"] > 0.3


def test_an_unknown_part_is_named(data, tmp_path):
    assert "'sped'" in tool("benchmark", tmp_path, "--data", data, "sped", status=2).stderr


def test_paper_draws_every_figure_and_judges_the_claims(data, tmp_path):
    tool("paper", tmp_path, data / "hotel/train.jsonl.gz", data / "hotel/test.jsonl.gz")
    assert all(is_png(tmp_path / f"figure-{number}.png") for number in (3, 4, 5))
    numbers = json.loads((tmp_path / "paper.json").read_text())
    assert len(numbers["fits"]) == 10
    fit = numbers["fits"]["sCTRF (max-margin)"]["10"][0]
    assert [sum(shares) for shares in fit["shares"]] == pytest.approx([1] * 5, abs=1e-4)
    assert all("nan" not in claim["evidence"] for claim in numbers["claims"])
    assert "| T10 |" in (tmp_path / "paper.md").read_text()


def test_paper_names_a_rating_without_a_logarithm(tmp_path):
    reviews = tmp_path / "reviews.jsonl"
    reviews.write_text('{"text": "Fine.", "rating": 3}\n{"text": "Bad.", "rating": 0}\n')
    assert "review 2" in tool("paper", tmp_path, reviews, reviews, status=1).stderr
