"""Writes the plots, paper.md and paper.json."""

import json

from benchmark.results import Table

from . import claims, figures
from . import experiments as models
from .experiments import TABLE_TOPICS, Fits, Study, scores


def _accuracy(study: Study, fits: Fits) -> Table:
    rows = []
    for name in fits:
        seeded = name not in (models.SVR_COUNTS, models.SVR_TFIDF)
        cells = (
            f"{r2.mean():.3f}" + (f" ± {r2.std(ddof=1):.3f}" if seeded else "")
            for r2 in scores(fits, name)
        )
        rows.append([name, *cells])
    method = (
        "![Predictive R² by number of topics](figure-3.png)\n\n"
        f"R² of log ratings on {len(study.test):,} reviews, after training on "
        f"{len(study.train):,}. The table has the mean and standard deviation of {study.seeds} "
        "seeds, and the plot's bars their range. Sentence topics are unsupervised, with neighbours "
        f"linked at a strength of {models.TIED['link_strength']}. The outside references read "
        f"ctrf's tokens: tomotopy trains for {models.SLDA_ITERATIONS} iterations and averages "
        f"{models.SLDA_INFERENCES} inferences. Each SVR is linear, with a squared ε-insensitive "
        "loss and C chosen by cross-validation on the training set."
    )
    columns = ["Model", *(f"K = {topics}" for topics in study.topic_counts)]
    return Table("Figure 3: predictive R²", columns, rows, method)


def _top_words(fits: Fits, name: str) -> Table:
    fit = fits[name][TABLE_TOPICS][0]
    topics = enumerate(zip(fit["topic_ratings"], fit["words"], strict=True), 1)
    rows = [[f"T{k}", f"{rating:.1f}", ", ".join(words)] for k, (rating, words) in topics]
    return Table(f"Table 1: {name}", ["Topic", "Rating", "Most probable words"], rows)


def write(study: Study, fits: Fits, machine: str) -> str:
    """Returns the Markdown."""
    figures.draw(study, fits)
    judged = claims.judge(fits)
    sections = [
        f"{machine}\n",
        Table("The paper's claims", ["Claim", "Here", "Verdict"], judged, claims.METHOD).markdown(),
        _accuracy(study, fits).markdown(),
        "### Figure 4: topic shares by rating\n\n![Mean topic shares by rating](figure-4.png)\n\n"
        "Means over the test reviews, for the first seed.\n",
        "### Figure 5: feature weights\n\n![Feature weights by topic](figure-5.png)\n\n"
        "The prior means of max-margin sCTRF, for the first seed, each centred over the topics. "
        'JJ is an adjective, and "Re" marks a denied one.\n',
        *(_top_words(fits, name).markdown() for name in (models.CTRF_MARGIN, models.MEDLDA)),
    ]
    markdown = "\n".join(sections)
    (study.output / "paper.md").write_text(markdown)
    numbers = {"machine": machine, "claims": [claim._asdict() for claim in judged], "fits": fits}
    (study.output / "paper.json").write_text(json.dumps(numbers) + "\n")
    return markdown
