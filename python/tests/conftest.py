import copy
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from latenta import TopicClassifier

DATA = Path(__file__).parents[2] / "data"


def read(name, field):
    with open(DATA / f"news.{name}.jsonl", encoding="utf-8") as lines:
        return [json.loads(line)[field] for line in lines]


@pytest.fixture(scope="session")
def data():
    return DATA


@pytest.fixture(scope="session")
def texts():
    return read("train", "text")


@pytest.fixture(scope="session")
def labels():
    return read("train", "label")


@pytest.fixture(scope="session")
def new_texts():
    return read("test", "text")


@pytest.fixture(scope="session")
def new_labels():
    return read("test", "label")


@pytest.fixture(scope="session")
def tickets():
    return pd.read_csv(DATA / "tickets.csv")


@pytest.fixture(scope="session")
def fitted(texts):
    return TopicClassifier(5).fit(texts)


@pytest.fixture
def model(fitted):
    """A model that a test may edit."""
    return copy.copy(fitted)


@pytest.fixture(scope="session")
def command():
    """Runs the command line, and gives its rows."""

    def run(*args):
        output = subprocess.check_output([sys.executable, "-m", "latenta", *map(str, args), "--quiet"])
        return [json.loads(line) for line in output.splitlines()]

    return run


@pytest.fixture(scope="session")
def spark():
    """Two executor processes, on loopback."""
    from pyspark.sql import SparkSession

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(
            map={
                "spark.driver.host": "127.0.0.1",
                "spark.ui.enabled": "false",
                "spark.ui.showConsoleProgress": "false",
                "spark.sql.shuffle.partitions": "2",
                # No job starts until both executors have.
                "spark.scheduler.minRegisteredResourcesRatio": "1",
                "spark.scheduler.maxRegisteredResourcesWaitingTime": "180s",
                "spark.cores.max": "2",
            }
        )
        with builder.getOrCreate() as session:
            yield session
