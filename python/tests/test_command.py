"""The `latenta` command, and that Python and it are one product."""

import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import latenta
from latenta import TopicClassifier

SCRIPT = Path(sysconfig.get_path("scripts")) / "latenta"


def test_the_command_is_installed():
    assert latenta.__version__ in subprocess.check_output([SCRIPT, "--version"], text=True)
    assert subprocess.run([SCRIPT, "no-such-command"], capture_output=True).returncode == 2


def test_importing_the_package_imports_nothing_heavy():
    code = "import sys, latenta.__main__; print(*{'numpy', 'sklearn', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_ends_the_command(tmp_path):
    # A shell's background jobs inherit an ignored SIGINT.
    options = {"stdin": subprocess.PIPE, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen([SCRIPT, "fit", "-", "-o", tmp_path / "model"], **options) as process:
        # More than a pipe holds, so the command is reading when this returns.
        process.stdin.write(b"a late goal won the match\n" * 50_000)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    assert not any(tmp_path.iterdir())


def test_each_reads_the_other_s_model(command, data, fitted, new_texts, new_labels, tmp_path):
    ours, theirs, new = tmp_path / "ours", tmp_path / "theirs", data / "news.test.jsonl"
    fitted.save(ours)
    command("fit", data / "news.train.jsonl", "--topics", 5, "-o", theirs)
    answers = fitted.classify(new_texts, top=2)
    assert TopicClassifier.load(theirs).classify(new_texts, top=2) == answers
    rows = command("classify", "-m", ours, new, "--top", 2)
    assert [{key: row[key] for key in row if key != "id"} for row in rows] == answers
    assert command("evaluate", "-m", ours, new)[0]["macro_f1"] == fitted.evaluate(new_texts, new_labels)["macro_f1"]


def test_a_loaded_model_has_the_parameters_of_its_fit(texts, tmp_path):
    model = TopicClassifier(4, subtopics="auto", language="en", stop_words=["said"], dims=30, random_state=7)
    model.fit(texts).save(tmp_path / "model")
    assert TopicClassifier.load(tmp_path / "model").get_params() == model.get_params()


@pytest.mark.parametrize("name", ["news-v1", "edited-v1", "updated-v1"])
def test_a_model_of_the_first_format_answers_as_on_the_command_line(command, data, new_texts, name):
    path = data.parent / "models" / f"{name}.latenta"
    rows = command("classify", "-m", path, data / "news.test.jsonl")
    assert TopicClassifier.load(path).classify(new_texts) == [
        {key: row[key] for key in row if key != "id"} for row in rows
    ]
