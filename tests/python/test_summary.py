"""Summaries as data frames. The library's own tests judge the statistics."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import ctrf

SEEDS = {"bathroom": ["bathroom", "shower"], "staff": ["staff", "reception"]}
COMPLAINT = " The bathroom was filthy and the shower was dirty."


@pytest.fixture(scope="module")
def named(reviews):
    return ctrf.Regressor(7, seed_words=SEEDS, threads=1).fit(reviews.text, reviews.rating)


@pytest.fixture(scope="module")
def planted(reviews):
    """Shops 1 and 2 of 0 to 5 have a bad bathroom, and so do more and more reviews each month."""
    frame = pd.concat([reviews] * 2, ignore_index=True)[["text", "rating"]]
    random = np.random.default_rng(0)
    month = random.integers(1, 13, len(frame))
    frame["shop"] = random.integers(6, size=len(frame))
    frame["day"] = pd.to_datetime({"year": 2020, "month": month, "day": 20})
    bad = frame.shop.isin([1, 2]) | (random.random(len(frame)) < month / 20)
    frame["text"] += np.where(bad, COMPLAINT, "")
    return frame


@pytest.fixture(scope="module")
def summary(named, planted):
    return named.summarize(planted, planted.rating, by="shop", time="day", period="month")


def test_topics_pool_the_mentions(named, planted, summary):
    mentions = named.predict_mentions(planted.text)
    complaints = mentions[mentions.polarity == "negative"].groupby("topic").row.nunique()
    topics = summary.topics()
    counts = topics.set_index("topic").complaints_count
    assert counts[counts > 0].to_dict() == complaints.to_dict()
    assert topics.complaints.idxmax() == topics.cost.idxmax() == "bathroom"
    assert topics.complaints.between(topics.complaints_low, topics.complaints_high).all()
    assert len(summary) == len(planted)


def test_groups_periods_and_their_totals(named, planted, summary):
    groups = summary.groups().query("name == 'bathroom'").set_index("group")
    assert groups.reviews.to_dict() == planted.shop.astype(str).value_counts().to_dict()
    assert set(groups.index[groups.complaints_differs == 1]) == {"1", "2"}
    two = summary.groups(4, "1").query("name == 'bathroom'").set_index("group")
    assert_frame_equal(two, groups.loc[["4", "1"]])
    assert summary.periods().period.unique().tolist() == [f"2020-{m:02}" for m in range(1, 13)]
    totals = summary.totals("group").sort_index()
    assert_allclose(totals.response, planted.groupby("shop").rating.mean(), rtol=1e-5)
    assert summary.totals().prediction.item() == pytest.approx(named.predict(planted).mean(), 1e-4)
    assert summary.period == "month"


def test_differences_and_trends(summary):
    assert summary.compare(1, 0).complaints_differs["bathroom"] == 1
    assert summary.compare(0, 1).complaints_high["bathroom"] < 0
    assert summary.compare("2020-12", "2020-01", per="period").complaints["bathroom"] > 0.1
    assert summary.trends().complaints_differs[["bathroom", "staff"]].tolist() == [1, 0]
    with pytest.raises(ctrf.InputError, match="77"):
        summary.compare(1, 77)


def test_quotes_and_phrases(planted, summary):
    quotes = summary.quotes("bathroom", 2)
    assert quotes.polarity.tolist() == ["negative"] * 2 + ["positive"] * 2
    everything = " ".join(planted.text)
    assert all(text in everything for text in quotes.text)
    own = " ".join(planted.text[planted.shop == 3])
    assert [text in own for text in summary.quotes(group=3).text].count(False) == 0
    phrase = summary.phrases("bathroom").iloc[0]
    assert phrase.polarity == "negative" and phrase.mentions > 300
    assert phrase.phrase.split()[-1] in COMPLAINT


def test_profiles_and_likeness(summary):
    assert set(summary.profiles()["opinion[bathroom]"].nsmallest(2).index) == {"1", "2"}
    assert summary.similar_groups(1, 2).index[0] == "2"
    assert summary.disliked_for(1)[0] == "bathroom"
    assert "bathroom" not in summary.liked_for(1)


def test_parts_merge_and_save(named, planted, summary, tmp_path):
    first, second = (
        named.summarize(part, by="shop", time="day", period="month")
        for part in (planted[:500], planted[500:])
    )
    assert len(first) == 500
    first.merge(pickle.loads(pickle.dumps(second))).save(tmp_path / "summary")
    assert_frame_equal(
        ctrf.Summary.load(tmp_path / "summary").groups(), summary.groups(), atol=1e-4
    )


@pytest.mark.parametrize(
    "form",
    [lambda d: d.astype(str), lambda d: d.dt.strftime("%d/%m/%Y"), lambda d: d.dt.date.tolist()]
    + [lambda d: d.dt.tz_localize("Europe/Paris"), lambda d: d.to_numpy(), pl.from_pandas, pa.array]
    + [lambda d: d.astype("datetime64[s]").astype("int64"), lambda d: d.dt.strftime("%B %Y")],
)
def test_times_in_every_form(named, planted, form):
    part = planted[:60]
    totals = named.summarize(part.text, time=form(part.day), period="month").totals("period")
    assert totals.reviews.to_dict() == part.day.dt.strftime("%Y-%m").value_counts().to_dict()


def test_gaps_and_bad_columns(named):
    texts = ["Rude staff."] * 3
    gaps = named.summarize(texts, by=[1.0, None, np.nan], time=[None, "2020-03-04", pd.NaT])
    assert (len(gaps), gaps.totals("group").reviews.to_dict()) == (3, {"1": 1})
    assert gaps.totals("period").reviews.sum() == 1
    plain = named.summarize(texts)
    assert plain.groups().empty and plain.periods().empty and plain.profiles().empty
    assert len(named.summarize([], by=[], time=[])) == 0
    with pytest.raises(ctrf.InputError, match="date_format"):
        named.summarize(texts, time=["3/4/2020"] * 3)
    dated = named.summarize(texts, time=["3/4/2020"] * 3, date_format="mdy", period="day")
    assert dated.totals("period").index.tolist() == ["2020-03-04"]
    with pytest.raises(ctrf.InputError, match="row 2: .*soon"):
        named.summarize(texts, time=["2020-03-04", "2020-03-04", "soon"])
    with pytest.raises(ctrf.InputError, match="by has 2"):
        named.summarize(texts, by=["a", "b"])
    with pytest.raises(ctrf.InputError, match="data frame"):
        named.summarize(texts, by="shop")
