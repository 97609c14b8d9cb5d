"""The Spark estimator, on a cluster of two executor processes."""

import gzip
import json
import os
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.feature import SQLTransformer
from pyspark.ml.functions import array_to_vector

import latenta
from latenta.spark import TopicClassifier, TopicClassifierModel

COLUMNS = ["topic", "topic_id", "confidence", "similarity", "reason"]


def frame(spark, **columns):
    return spark.createDataFrame(pa.table(columns))


def answers(rows, columns=COLUMNS):
    return [[row.get(column) for column in columns] for row in rows]


def collected(frame, columns=COLUMNS):
    return answers(frame.toArrow().to_pylist(), columns)


@pytest.fixture(scope="module")
def train(spark, texts, labels):
    """In order, across four partitions."""
    rows = spark.sparkContext.parallelize(zip(texts, labels, strict=True), 4)
    return spark.createDataFrame(rows, "text string, label string").cache()


def test_it_answers_as_one_machine_does(spark, train, fitted, new_texts):
    model = TopicClassifier(n_topics=5).fit(train)
    assert model.topics == fitted.topics_
    texts = [*new_texts, None, "", "vrek zolpt"]
    result = model.transform(frame(spark, id=range(len(texts)), text=texts))
    assert result.columns == ["id", "text", *COLUMNS]
    assert collected(result) == answers(fitted.classify(texts))
    assert result._jdf.queryExecution().executedPlan().toString().count("classify(") == 1


def test_a_column_of_the_input_is_never_replaced(spark, fitted):
    result = TopicClassifierModel.from_local(fitted).transform(frame(spark, text=[""], Reason=["refund"]))
    assert collected(result, ["Reason", "latenta_reason"]) == [["refund", "no known words"]]


def test_both_executors_classify(train, fitted):
    def executor(rows):
        from pyspark import BarrierTaskContext

        BarrierTaskContext.get().barrier()
        yield os.getppid(), sum(row.topic is not None for row in rows)

    # A barrier runs its tasks at once, and each executor has one core.
    result = TopicClassifierModel.from_local(fitted, force=True).transform(train.repartition(2))
    counts = dict(result.rdd.barrier().mapPartitions(executor).collect())
    assert len(counts) == 2
    assert sum(counts.values()) == 240


def test_the_sample_is_seeded_and_from_every_partition(spark):
    themes = [
        "goal match striker league",
        "oven bread dough flour",
        "vote party minister bill",
        "orbit rocket moon star",
    ]
    words = np.random.default_rng(0).integers(0, 4, (8000, 6))
    texts = [" ".join(np.array(themes[index // 2000].split())[row]) + f" n{index}" for index, row in enumerate(words)]
    rows = spark.createDataFrame(spark.sparkContext.parallelize([(text,) for text in texts], 4), "text string").cache()
    first, again, other = (
        TopicClassifier(n_topics=4, sample_size=400, random_state=seed).fit(rows).to_local() for seed in (1, 1, 2)
    )
    assert 320 < first.summary_["documents"] < 480
    assert first.topics_ == again.topics_ != other.topics_
    assert len(set(first.predict(themes, force=True))) == 4


def test_the_sample_keeps_the_few_labelled_rows(spark, texts, labels):
    some = [label if index == labels.index(label) else None for index, label in enumerate(labels)]
    model = TopicClassifier(use_labels=True, labelCol="y", sample_size=60).fit(frame(spark, text=texts, y=some))
    assert {topic["name"] for topic in model.topics} == set(labels)


def test_a_pipeline_saves_and_loads_before_and_after_fitting(train, texts, tmp_path):
    params = {"n_topics": np.int64(2), "subtopics": 2, "stop_words": {"said"}}
    stage = TopicClassifier(inputCol="body", topicCol="theme", min_confidence=0.9, **params)
    Pipeline(stages=[SQLTransformer(statement="SELECT text AS body FROM __THIS__"), stage]).save(str(tmp_path / "a"))
    Pipeline.load(str(tmp_path / "a")).fit(train).save(str(tmp_path / "b"))
    result = PipelineModel.load(str(tmp_path / "b")).transform(train)
    expected = latenta.TopicClassifier(**params).fit(texts).classify(texts, min_confidence=0.9)
    fields = [*COLUMNS, "subtopic", "subtopic_id", "subtopic_confidence"]
    assert collected(result, [field.replace("topic", "theme") for field in fields]) == answers(expected, fields)


def test_it_takes_sentence_vectors(spark, texts):
    vectors = np.eye(4, dtype=np.float32)[np.arange(len(texts)) % 3]
    rows = frame(spark, text=texts, embedding=vectors.tolist())
    model = TopicClassifier(n_topics=3, vectorsCol="embedding").fit(rows)
    expected = latenta.TopicClassifier(3).fit(texts, vectors=vectors).classify(texts, vectors=vectors)
    assert collected(model.transform(rows)) == answers(expected)
    as_ml = rows.withColumn("embedding", array_to_vector("embedding"))
    assert collected(model.transform(as_ml).drop("embedding")) == answers(expected)
    with pytest.raises(latenta.VectorError):
        model.setParams(vectorsCol=None).transform(rows)
    distilled = TopicClassifier(n_topics=3, vectorsCol="embedding", distil=True).fit(rows)
    assert collected(distilled.transform(rows.drop("embedding"))) == answers(distilled.to_local().classify(texts))


def test_mistakes_are_caught_on_the_driver(spark, train, fitted):
    with pytest.raises(latenta.InvalidParameterError, match="no parameter k;"):
        TopicClassifier(k=5)
    with pytest.raises(latenta.InvalidParameterError, match="label already exists"):
        TopicClassifierModel.from_local(fitted, topicCol="label").transform(train)
    with pytest.raises(latenta.InvalidParameterError, match="min_confidence"):
        TopicClassifierModel.from_local(fitted, min_confidence=80).transform(train)
    with pytest.raises(TypeError, match="not strings"):
        TopicClassifier(inputCol="id").fit(spark.range(3))
    with pytest.raises(latenta.CorpusError):
        TopicClassifier().fit(train.limit(0))


@pytest.mark.skipif("LATENTA_CORPORA" not in os.environ, reason="set LATENTA_CORPORA to the folder of corpora")
def test_spark_python_and_the_command_line_agree_on_20_newsgroups(spark, command, tmp_path):
    paths = [Path(os.environ["LATENTA_CORPORA"]) / f"20ng.{part}.jsonl.gz" for part in ("train", "test")]
    old, new = (
        [json.loads(line)["text"] for line in gzip.decompress(path.read_bytes()).splitlines()] for path in paths
    )
    command("fit", paths[0], "--topics", 20, "-o", tmp_path / "model")
    expected = answers(command("classify", "-m", tmp_path / "model", paths[1]))
    assert len(expected) == len(new)
    assert answers(latenta.TopicClassifier(20).fit(old).classify(new)) == expected
    model = TopicClassifier(n_topics=20).fit(frame(spark, text=old))
    assert collected(model.transform(frame(spark, text=new))) == expected
