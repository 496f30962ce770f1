"""Fitting with --prior."""

from command_support import ctrf, r2, refusal, write_jsonl


def test_a_prior_lifts_a_fit_of_few_reviews_and_the_summary_says_so(model, reviews):
    few = write_jsonl("few.jsonl", [{**row, "rating": 20 * row["rating"]} for row in reviews[:25]])
    unseen_rows = write_jsonl(
        "test.jsonl", [{**r, "rating": 20 * r["rating"]} for r in reviews[25:]]
    )
    plain = "--topics", 3, "--set", "builtin_priors=false"
    ctrf("fit", few, "-o", "alone.ctrf", *plain)
    done = ctrf("fit", few, "-o", "helped.ctrf", "--prior", model, *plain)
    assert "The prior model gives" in done.stdout + done.stderr
    assert r2("helped.ctrf", unseen_rows) > r2("alone.ctrf", unseen_rows) + 0.05


def test_a_prior_is_never_overwritten_and_must_be_a_model(model, train):
    before = model.read_bytes()
    assert "is the prior" in refusal("fit", train, "-o", model, "--prior", model)
    assert model.read_bytes() == before
    assert train.name in refusal("fit", train, "-o", "m.ctrf", "--prior", train)
