"""The claims of section 5, each as a test on the fits."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import sem, spearmanr

from . import experiments as models
from .experiments import TABLE_TOPICS, Fit, Fits, scores

COMPARABLE = 0.02
PRAISE = {"good", "nice", "great"}
METHOD = (
    "One model beats another if its mean lead, over all numbers of topics and seeds, is more than "
    "twice the standard error shown. The featureless models stand for MedLDA and sLDA, and "
    "sentence topics for HTMM. Claims on topics use all seeds at K = 10 and 15, or at 10 for "
    "Table 1. A topic's rating is the mean rating of the test reviews, weighted by its share in "
    "them. ρ is Spearman's rank correlation over topics, and a pattern needs |ρ| ≥ 0.5."
)


class Claim(NamedTuple):
    claim: str
    evidence: str
    verdict: str


def _verdict(held: Any) -> str:
    return "held" if held else "not held"


def _beats(fits: Fits, claim: str, winner: str, loser: str) -> Claim:
    leads = (scores(fits, winner) - scores(fits, loser)).ravel()
    lead, error = leads.mean(), sem(leads)
    evidence = f"{winner} less {loser}: R² {lead:+.3f} ± {error:.3f}"
    tie = ": no clear difference" if abs(lead) <= 2 * error else ""
    return Claim(claim, evidence, _verdict(lead > 2 * error) + tie)


def _on_prediction(fits: Fits) -> list[Claim]:
    contests = [
        ("Supervised topics beat unsupervised ones plus SVR", models.SLDA, models.HTMM),
        ("Features help, by max-margin", models.CDTM_MARGIN, models.MEDLDA),
        ("Features help, by likelihood", models.CDTM_MLE, models.SLDA),
        ("Links help, by max-margin", models.CTRF_MARGIN, models.CDTM_MARGIN),
        ("Links help, by likelihood", models.CTRF_MLE, models.CDTM_MLE),
        ("sCTRF beats MedLDA", models.CTRF_MARGIN, models.MEDLDA),
        ("sCTRF beats sLDA", models.CTRF_MLE, models.SLDA),
        ("sCTRF beats an outside sLDA", models.CTRF_MLE, models.TOMOTOPY),
        ("Max-margin beats likelihood", models.CTRF_MARGIN, models.CTRF_MLE),
    ]
    svr, medlda, sctrf = (
        scores(fits, name).mean(axis=1).max()
        for name in (models.SVR_COUNTS, models.MEDLDA, models.CTRF_MARGIN)
    )
    return [
        *(_beats(fits, *contest) for contest in contests),
        Claim(
            f"SVR on word counts is comparable to the best MedLDA (within {COMPARABLE})",
            f"R² {svr:.3f} against {medlda:.3f}",
            _verdict(abs(svr - medlda) <= COMPARABLE),
        ),
        Claim(
            "The best max-margin sCTRF beats that SVR",
            f"R² {sctrf:.3f} against {svr:.3f}",
            _verdict(sctrf > svr),
        ),
    ]


def _steadiness(fit: Fit) -> float:
    """Of all the change in shares from rating to rating, the part that does not turn back."""
    steps = np.diff(fit["shares"], axis=0)
    return float(np.abs(steps.sum(axis=0)).sum() / np.abs(steps).sum())


def _order(fit: Fit) -> float:
    return abs(float(spearmanr(range(len(fit["words"])), fit["topic_ratings"]).statistic))


def _follows_rating(feature: str) -> Callable[[Fit], float]:
    return lambda fit: float(spearmanr(fit["weights"][feature], fit["topic_ratings"]).statistic)


def _dominance(fit: Fit) -> float:
    spreads = {name: float(np.std(weights)) for name, weights in fit["weights"].items()}
    return spreads.pop("Default") / max(spreads.values())


def _praising_share(fit: Fit) -> float:
    return float(np.mean([bool(PRAISE & set(words)) for words in fit["words"]]))


def _on_topics(fits: Fits) -> list[Claim]:
    def mean(
        figure: Callable[[Fit], float], name: str = models.CTRF_MARGIN, at: Any = (10, 15)
    ) -> float:
        return float(np.mean([figure(fit) for topics in at for fit in fits[name][topics]]))

    steady, steady_medlda = mean(_steadiness), mean(_steadiness, models.MEDLDA)
    order, order_medlda = mean(_order), mean(_order, models.MEDLDA)
    positive, negative = mean(_follows_rating("Pos-JJ")), mean(_follows_rating("Neg-JJ"))
    few, more = mean(_dominance, at=[5]), mean(_dominance)
    praise, praise_medlda = (
        mean(_praising_share, name, [TABLE_TOPICS]) for name in (models.CTRF_MARGIN, models.MEDLDA)
    )
    return [
        Claim(
            "sCTRF's topic shares change smoothly with the rating (at least 80% one way)",
            f"{steady:.0%} of the change is one way",
            _verdict(steady >= 0.8),
        ),
        Claim(
            "MedLDA's do not",
            f"{steady_medlda:.0%} of the change is one way",
            _verdict(steady_medlda < 0.8),
        ),
        Claim(
            "sCTRF's topics fall in order from negative to positive by themselves",
            f"ρ of a topic's number and rating: {order:.2f}; featureless: {order_medlda:.2f}",
            "not tested: the paper preset starts topics in the order of the response",
        ),
        Claim(
            "Positive adjectives weigh on well-rated topics, and negative ones on badly rated",
            f"ρ of a topic's weight and rating: Pos-JJ {positive:+.2f}, Neg-JJ {negative:+.2f}",
            _verdict(positive >= 0.5 and negative <= -0.5),
        ),
        Claim(
            "The default feature dominates at K = 5, and less with more topics",
            f"Its weights' spread over the widest adjective's: {few:.2f} at K = 5, then {more:.2f}",
            _verdict(few > max(1, more)),
        ),
        Claim(
            '"good", "nice" or "great" are in most of MedLDA\'s topics, and in fewer of sCTRF\'s',
            f"In {praise_medlda:.0%} of the topics against {praise:.0%}",
            _verdict(praise_medlda > max(0.5, praise)),
        ),
    ]


def judge(fits: Fits) -> list[Claim]:
    return _on_prediction(fits) + _on_topics(fits)
