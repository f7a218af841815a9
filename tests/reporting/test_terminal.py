import io
import re
import subprocess
import sys

import pytest
from reporting.made_runs import broken, hostile_run, result, run_of

from textspar.reporting import print_summary, summary_text
from textspar.reporting.terminal import best_examples
from textspar.reporting.wording import headline, percent

RUN = run_of(
    broken(0, "😀 a fine film for all", queries=20),
    broken(0, "😀 a fine film for all", {"film": "fіlm"}, attack="typo"),
    result(1, "held", queries=40),
    result(1, "no_candidates", attack="typo"),
    *(result(2, "held", attack=attack, queries=30) for attack in ("swap", "typo")),
    *(result(3, "misclassified", attack=attack) for attack in ("swap", "typo")),
    warnings=["Mind the gap."],
    advice=["Audit more rows."],
)


def words_by_line(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_the_summary_gives_the_figures_of_a_worked_example():
    assert {
        "Model model.py:predict (function)",
        "Data reviews.csv (4 rows)",
        "Clean accuracy 75.0% (95% interval 30.1% to 95.4%)",
        "Robust accuracy 25.0% (95% interval 4.6% to 69.9%)",
        "swap 50.0% 33.3% 1/3 0 30 20.0% 1.5",
        "typo 25.0% 50.0% 1/2 1 20 20.0% 1.5",
        "worst case 25.0% 50.0% 1/2 1",
        "😀 a [fine → nice] film for all",
        "- Audit more rows.",
    } <= set(words_by_line(summary_text(RUN)))


def test_warnings_are_in_the_text_but_not_printed(capsys):
    print_summary(RUN)
    assert "Mind the gap." not in capsys.readouterr().out
    assert "Mind the gap." in summary_text(RUN)


def test_a_narrow_ascii_stream_gets_escapes_and_plain_arrows(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
    print_summary(RUN)
    sys.stdout.seek(0)
    assert r"\U0001f600 a [fine -> nice] film" in sys.stdout.read()


@pytest.mark.parametrize(
    ("hostile", "shown"),
    [("[red]x[/red]",) * 2, ("[/] :smile:",) * 2, ("\x1b]0;x\x07\u202e", r"\x1b]0;x\x07\u202e")],
)
def test_users_text_stays_text_in_a_colour_terminal(hostile, shown, monkeypatch, capsys):
    for name, value in {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "100"}.items():
        monkeypatch.setenv(name, value)
    print_summary(hostile_run(hostile))
    plain, styles = re.subn(r"\x1b\[[\d;]*m", "", capsys.readouterr().out)
    assert styles
    assert all(line.isprintable() for line in plain.split("\n"))
    assert {f"Model {shown} ({shown})", f"Goal {shown}", f"- {shown}"} <= set(words_by_line(plain))
    assert "\x1b" not in summary_text(hostile_run(hostile))


def test_long_texts_names_and_many_edits_fit_80_columns():
    text = " ".join(f"w{number}x" for number in range(5000))
    swaps = {f"w{number}x": "new" for number in range(100, 5000, 100)}
    summary = summary_text(run_of(broken(0, text, swaps, attack="a" * 30), model="m" * 200))
    assert max(map(len, summary.splitlines())) <= 80
    assert len(summary.splitlines()) < 40
    assert "accuracy  Success  attacked" in summary
    assert "w99x [w100x → new] w101x" in " ".join(summary.split())
    assert "and 43 more" in " ".join(summary.split())


def test_examples_come_from_different_rows_and_attacks_with_the_fewest_edits():
    text = "a fine film for all of us to see"
    two = {"fine": "nice", "film": "movie"}
    run = run_of(
        broken(0, text, two),
        broken(1, text, confidence=0.99),
        broken(1, text, attack="typo"),
        broken(2, text),
        broken(3, text, two, attack="typo"),
    )
    assert [(r.row, r.attack) for r in best_examples(run)] == [(1, "swap"), (3, "typo"), (2, "swap")]


def test_pairs_disguises_missing_rates_and_missing_labels_are_spelt_out():
    pair = broken(0, {"premise": "A man sings.", "hypothesis": "It is fine."}, {"fine": "fi\u200bne"})
    assert {
        "premise: A man sings.",
        "hypothesis: It is [fine → fi<U+200B>ne].",
        "U+200B zero width space",
        "Clean accuracy unknown: the model's own predictions stand in for labels",
    } <= set(words_by_line(summary_text(run_of(pair, labelled=False))))
    assert "swap 0.0% - 0/0 1 - - 1.5" in words_by_line(summary_text(run_of(result(0, "no_candidates"))))


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ([broken(0), result(1, "held"), result(2, "misclassified")], "fooled the model on 1 of the 2 rows"),
        ([broken(0, prediction="good")], "shook or changed"),
        ([result(0, "held")], "No attack fooled the model on the 1 row"),
        ([result(0, "held"), result(1, "error", prediction=None)], "1 row could not be tested"),
        ([result(0, "no_candidates")], "says nothing about robustness"),
        ([result(0, "misclassified")], "every row wrong"),
    ],
)
def test_the_headline_claims_no_more_than_was_found(results, expected):
    assert expected in headline(run_of(*results))


def test_a_rate_is_never_rounded_to_all_or_nothing():
    assert list(map(percent, (0, 1e-5, 0.99999, 1))) == ["0.0%", "0.1%", "99.9%", "100.0%"]


def test_importing_loads_neither_jinja_nor_rich():
    code = "import sys, textspar.reporting; print({'jinja2', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
