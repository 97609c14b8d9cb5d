"""Threads, forks and Ctrl-C."""

import logging
import multiprocessing
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from latenta import TopicClassifier


@contextmanager
def bystander(action):
    """Runs `action` on another thread as soon as this one gives up the GIL, which it does only of its own accord."""
    gate, interval = threading.Lock(), sys.getswitchinterval()
    gate.acquire()
    thread = threading.Thread(target=lambda: gate.acquire() and action())
    thread.start()
    sys.setswitchinterval(1000)
    try:
        gate.release()
        yield
    finally:
        sys.setswitchinterval(interval)
        thread.join()


@pytest.fixture
def ctrl_c():
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, handler)


@pytest.mark.parametrize("method", ["fit", "update", "predict"])
def test_other_threads_run_meanwhile(model, texts, method):
    events = []
    with bystander(lambda: events.append("bystander")):
        getattr(model, method)(texts * 20)
        events.append("done")
    assert events == ["bystander", "done"]


def test_ctrl_c_stops_a_fit_and_keeps_the_old_model(model, fitted, texts, caplog, ctrl_c):
    def interrupt(record):
        ctrl_c()

    logger = logging.getLogger("latenta")
    logger.addFilter(interrupt)
    try:
        with caplog.at_level(logging.INFO, "latenta"), pytest.raises(KeyboardInterrupt):
            model.fit(texts[:100])
    finally:
        logger.removeFilter(interrupt)
    assert model.classify(texts) == fitted.classify(texts)


def test_ctrl_c_stops_a_prediction_midway(fitted, texts, ctrl_c):
    many = iter(texts * 2000)
    with pytest.raises(KeyboardInterrupt), bystander(ctrl_c):
        fitted.predict(many)
    assert next(many, None) is not None


def test_threads_share_a_model(fitted, texts):
    with ThreadPoolExecutor(4) as pool:
        assert [row for [row] in pool.map(lambda text: fitted.classify([text]), texts)] == fitted.classify(texts)


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_has_threads_of_its_own(fitted, texts):
    long = [" ".join(texts)]
    mixes = fitted.mix(long)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        ids = pool.apply_async(TopicClassifier(5).fit_predict, [texts]).get(120)
        assert pool.apply_async(fitted.mix, [long]).get(120) == mixes
    assert (ids == fitted.predict(texts)).all()
