"""Progress, streams, clusters, signals and threads."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from numpy.testing import assert_array_equal

import ctrf

pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")


class Mine(Exception):
    pass


def fail(*_):
    raise Mine


def batches_of(frame, size=100):
    return [(frame.text[i : i + size], frame.rating[i : i + size]) for i in range(0, 450, size)]


def test_progress_is_told_and_can_cancel(train):
    told = []
    regressor = ctrf.Regressor(7, threads=1)
    with pytest.raises(Mine):
        regressor.fit(train.text, train.rating, progress=fail)
    assert not hasattr(regressor, "model_")
    # What it returns is ignored.
    regressor.fit(train.text, train.rating, progress=lambda *news: told.append(news) or True)
    assert told and all(isinstance(stage, str) and 0 <= part <= 1 for stage, part in told)


def test_a_stream_fits_like_the_whole(fitted, train):
    batches = [([], []), *batches_of(train)]
    for source in batches, lambda: iter(batches):
        streamed = ctrf.Regressor(7, threads=1).fit_stream(source)
        assert streamed.model_.to_bytes() == fitted.model_.to_bytes()
    topics = ctrf.TopicModel(3).fit_stream([texts for texts, _ in batches])
    assert topics.model_.figures["documents"] == 450


def test_a_stream_that_fails_or_cannot_be_read_again(train):
    def broken():
        yield batches_of(train)[0]
        raise Mine

    with pytest.raises(Mine):
        ctrf.Regressor().fit_stream(broken)
    with pytest.raises(ctrf.InputError, match="only once"):
        ctrf.Regressor().fit_stream(iter(batches_of(train)))
    with pytest.raises(ctrf.InputError, match="pair"):
        ctrf.Regressor().fit_stream([train.text])


@pytest.mark.parametrize("work", ["fit", "infer", "evaluate"])
def test_an_interrupt_stops_the_library_midway(fitted, reviews, work, monkeypatch):
    """The signal comes from a thread that can run only because the library released the GIL."""
    texts, ratings = reviews.text.tolist() * 200, reviews.rating.tolist() * 200
    name = {"fit": "ctrf_fit_mle", "infer": "ctrf_infer", "evaluate": "ctrf_evaluate"}[work]
    real, statuses = getattr(ctrf.lib, name), []

    def interrupted(*arguments):
        threading.Timer(0.02, signal.raise_signal, [signal.SIGINT]).start()
        statuses.append(real(*arguments))
        return statuses[-1]

    monkeypatch.setattr(ctrf.lib, name, interrupted)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    estimator = ctrf.Regressor(threads=1) if work == "fit" else fitted
    with pytest.raises(KeyboardInterrupt):
        getattr(estimator, work)(*((texts,) if work == "infer" else (texts, ratings)))
    assert signal.signal(signal.SIGINT, previous) is signal.default_int_handler
    assert statuses == [8]  # CTRF_ERROR_CANCELLED: it did not run to its end


def test_threads_share_one_estimator(fitted, test):
    texts = test.text.tolist() * 10
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda text: fitted.predict([text])[0], texts))
    assert_array_equal(together, fitted.predict(texts))


def fit_in_two_threads(shards, progress=None):
    """Each rank's estimator or exception."""
    barrier, posted = threading.Barrier(2, timeout=30), [None, None]

    def fit(rank):
        def exchange(values):
            posted[rank] = values.copy()
            barrier.wait()
            both = list(posted)
            barrier.wait()
            return both

        def allreduce(values):
            values[:] = sum(exchange(values))

        def allgather(sent, received):
            received.reshape(2, -1)[:] = exchange(sent)

        cluster = ctrf.Cluster(rank, 2, allreduce, allgather)
        return ctrf.Regressor(7, threads=1).fit(
            *shards[rank], cluster=cluster, progress=progress if rank else None
        )

    with ThreadPoolExecutor(2) as pool:
        ranks = [pool.submit(fit, rank) for rank in range(2)]
    assert not barrier.broken
    return [rank.exception() or rank.result() for rank in ranks]


def test_ranks_agree_on_one_model(fitted, train, test):
    first, second = fit_in_two_threads(batches_of(train, 225))
    assert first.model_.to_bytes() == second.model_.to_bytes()
    assert first.score(test.text, test.rating) > fitted.score(test.text, test.rating) - 0.05


def test_a_failure_on_one_rank_stops_both(train):
    good, other = batches_of(train, 225)
    first, second = fit_in_two_threads([good, (["text"], ["not a rating"])])
    assert (type(first), type(second)) == (ctrf.Error, ctrf.InputError)
    first, second = fit_in_two_threads([good, other], progress=fail)
    assert (type(first), type(second)) == (ctrf.Error, Mine)


def test_an_exception_in_a_collective_comes_out(train):
    with pytest.raises(Mine):
        ctrf.Regressor().fit(train.text, train.rating, cluster=ctrf.Cluster(0, 2, fail, fail))
