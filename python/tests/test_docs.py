"""The manual's examples run, in order, beside a copy of the sample data."""

import re
import shutil

import pytest


@pytest.fixture
def run_page(data, tmp_path, monkeypatch):
    shutil.copytree(data, tmp_path / "data")
    monkeypatch.chdir(tmp_path)

    def run(name, **variables):
        page = (data.parent / "docs" / name).read_text(encoding="utf-8")
        examples = list(re.finditer(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE))
        assert examples
        for example in examples:
            # The blank lines make a traceback's line numbers the page's.
            exec(compile("\n" * page.count("\n", 0, example.start(1)) + example[1], name, "exec"), variables)

    return run


def test_the_python_page(run_page):
    run_page("python.md")


def test_the_spark_page(run_page, spark):
    run_page("spark.md", spark=spark)
