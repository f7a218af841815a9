import csv
import json
import os
import signal
import subprocess
import sys

import pytest
from toys import ATTACKS, ROOT, reviews

from textspar.cli import main

MODEL = """
import os
import signal
from pathlib import Path
from toys import WordModel

# A process started in the background inherits an ignored Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)

def predict(texts):
    print("a chatty model")
    results = Path("run/results.jsonl")
    if "STOP_WITH" in os.environ and results.exists() and results.read_text().count("\\n") > 20:
        os.kill(os.getpid(), int(os.environ["STOP_WITH"]))
    return WordModel()(texts)
"""
AUDIT = ["audit", "model.py:predict", "data.csv", "--attack", "typos"]


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"))
    (tmp_path / "model.py").write_text(MODEL)
    write_data(reviews(14))


def write_data(rows):
    with open("data.csv", "w", newline="", encoding="utf-8") as file:  # noqa: PTH123
        csv.writer(file).writerows([("text", "label"), *rows])


def textspar(*arguments, **environment):
    command = [sys.executable, "-m", "textspar", *arguments]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=300)


def test_an_audit_fills_a_folder_of_its_own_and_the_gate_decides_the_status(capsys, tmp_path):
    assert main(AUDIT) == 0
    (folder,) = (tmp_path / "textspar-runs").iterdir()
    assert {"results.jsonl", "summary.json", "report.html", "examples.csv"} <= {file.name for file in folder.iterdir()}
    output = capsys.readouterr().out
    assert "42.9%" in output and "chatty" not in output
    assert json.loads((folder / "summary.json").read_text())["robust_accuracy"] == 6 / 14
    assert [main([*AUDIT, "--fail-under", gate]) for gate in ("0.42", "43%")] == [0, 1]
    assert len(list(folder.parent.iterdir())) == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["audit", "model.py:predict", "absent.csv"], "absent.csv"),
        ([*AUDIT, "--text-column", "body"], "body"),
        ([*AUDIT, "--label-column", "text"], "text"),
        ([*AUDIT, "--limit", "0"], "--limit"),
        (["audit", "model.py:absent", "data.csv"], "absent"),
        (["audit", "not a model name!", "data.csv"], "not a model name!"),
        (["report", "."], "not a run folder"),
    ],
)
def test_bad_input_exits_2_and_leaves_nothing(arguments, cause, capsys, tmp_path):
    assert main(arguments) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "textspar-runs").exists()


def test_testing_no_row_exits_3(capsys):
    write_data([("这家餐厅的菜很好吃", "negative")])
    assert main([*AUDIT, "--fail-under", "0"]) == 3
    assert "Chinese" in capsys.readouterr().err


def test_predict_writes_only_json_lines(capsys):
    write_data([("good", "positive"), ("", "negative")])
    assert main(["predict", "model.py:predict", "data.csv"]) == 0
    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    assert (first["row"], first["prediction"], list(first["probabilities"])) == (
        0,
        "positive",
        ["negative", "positive"],
    )
    assert (second["prediction"], second["reason"]) == (None, "the text is empty")


def test_predict_does_not_look_for_labels(capsys, tmp_path):
    (tmp_path / "data.csv").write_text("text,category,topic\ngood,a,b\n")
    assert main(["predict", "model.py:predict", "data.csv"]) == 0
    assert json.loads(capsys.readouterr().out)["prediction"] == "positive"


def test_list_has_a_line_for_each_attack(capsys):
    assert main(["list"]) == 0
    lines = [line.split()[:2] for line in capsys.readouterr().out.splitlines()]
    assert [name for kind, name in lines if kind == "attack"] == ATTACKS
    assert ["threat", "synonyms"] in lines


def test_report_compares_runs_and_exports_examples(tmp_path):
    for seed in "01":
        main([*AUDIT, "--seed", seed, "--out", f"seed{seed}"])
    assert main(["report", "seed0", "seed1"]) == main(["report", "seed0", "--out", "examples.csv"]) == 0
    assert all(name in (tmp_path / "comparison.html").read_text() for name in ("seed0", "seed1"))
    assert (tmp_path / "examples.csv").read_bytes() == (tmp_path / "seed0/examples.csv").read_bytes()


def test_terminal_escapes_stay_text(capsys):
    write_data([("\x1b[2J [red]good[/red]", "positive"), ("good", "\x1b]0;x\x07")])
    assert main(AUDIT) == 2
    write_data([("\x1b[2J [red]good[/red]", "positive")])
    assert main(AUDIT) == 0
    output = "".join(capsys.readouterr())
    assert "\x1b" not in output and "[/red]" in output


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 3)])
def test_a_stopped_run_resumes_to_the_results_of_an_unbroken_one(stop, status, tmp_path):
    write_data(reviews(60))
    command = [*AUDIT, "--attack", "deepwordbug", "--out"]
    stopped = textspar(*command, "run", STOP_WITH=str(int(stop)))
    assert (stopped.returncode, "Traceback" in stopped.stderr) == (status, False)
    assert 20 < (tmp_path / "run/results.jsonl").read_text().count("\n") < 120
    assert textspar(*command, "run").returncode == main([*command, "unbroken"]) == 0
    assert (tmp_path / "run/results.jsonl").read_bytes() == (tmp_path / "unbroken/results.jsonl").read_bytes()


def test_offline_with_empty_caches(tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty"), "HF_HUB_CACHE": str(tmp_path / "empty")}
    offline["PYTORCH_TRANSFORMERS_CACHE"] = offline["TRANSFORMERS_CACHE"] = offline["HF_HOME"]
    assert textspar(*AUDIT, "--attack", "pwws", "--attack", "unicode", **offline).returncode == 0
    needs_a_download = textspar(*AUDIT, "--attack", "synonyms", **offline)
    assert (needs_a_download.returncode, "--attack typos" in needs_a_download.stderr) == (2, True)


def test_help_imports_nothing_heavy():
    imported = textspar("--help", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "textspar.cli" in imported
    assert not any(f" {name}\n" in imported for name in ("numpy", "torch", "rich", "regex"))
