import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reporting.made_runs import broken, result, run_of

from textspar.reporting.charts import Axis, Chart, Line
from textspar.reporting.figures import class_figures, exploited_words, one_edit_share, success_curve
from textspar.reporting.sections import budget_charts, comparison_warnings
from textspar.text import Edit


def test_the_curve_counts_first_successes_over_attacked_rows():
    run = run_of(
        broken(0, first_success=4, queries=30),
        broken(1, first_success=4, queries=4),
        broken(2, first_success=20, queries=25),
        result(3, "held", queries=50),
        result(4, "misclassified"),
        result(5, "error", queries=900),
        broken(0, attack="other", first_success=2),
    )
    assert success_curve(run, "swap") == [(1, 0), (4, 0.5), (20, 0.75), (50, 0.75)]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.none() | st.integers(2, 60), min_size=1))
def test_the_curve_agrees_with_counting_at_every_budget(firsts):
    rows = [
        broken(row, first_success=first, queries=60) if first else result(row, "held", queries=60)
        for row, first in enumerate(firsts)
    ]
    curve = success_curve(run_of(*rows), "swap")
    for budget in range(1, 61):
        reached = [share for queries, share in curve if queries <= budget][-1]
        assert reached == pytest.approx(sum(bool(f and f <= budget) for f in firsts) / len(firsts))


def test_classes_take_the_worst_case_and_count_a_row_once_for_each_answer():
    run = run_of(
        *(broken(0, label="cat", prediction="dog", attack=attack) for attack in "ab"),
        broken(1, label="cat", prediction="dog", attack="a"),
        broken(1, label="cat", prediction="fox", attack="b"),
        *(result(2, "misclassified", label="cat", attack=attack) for attack in "ab"),
        *(result(3, "held", label="ant", attack=attack) for attack in "ab"),
        result(4, "held", label="ant", attack="a"),
        result(4, "no_candidates", label="ant", attack="b"),
        *(result(5, "error", label=None, attack=attack) for attack in "ab"),
    )
    keys = "rows", "clean_accuracy", "robust_accuracy", "broken", "no_candidates"
    assert [(c.label, *map(c.counts.get, keys), c.turns_into) for c in class_figures(run)] == [
        ("cat", 3, 2 / 3, 0, 2, 0, {"dog": 2, "fox": 1}),
        ("ant", 2, 1, 0.5, 0, 1, {}),
        (None, 1, 0, 0, 0, 0, {}),
    ]


def test_exploited_words_count_examples_whatever_the_case_or_the_size_of_the_edit():
    run = run_of(
        broken(0, "Fine, fine film", {"Fine": "Nice", "fine": "nice", "film": "movie"}),
        broken(1, "a fine cast", edits=(Edit("text", 4, 4, "\u200b"),)),
        broken(2, "a fine cast", {"fine ": ""}),
        result(3, "held", "fine"),
    )
    found = [(w.word, w.examples, {c.new: n for c, n in w.became.items()}) for w in exploited_words(run)]
    assert found == [("fine", 3, {"nice": 1, "fi\u200bne": 1, "": 1}), ("film", 1, {"movie": 1})]
    assert one_edit_share(run, "swap") == 2 / 3


@pytest.mark.parametrize(
    ("most", "ticks"),
    [(1, [1, 3, 10]), (100, [1, 3, 10, 30, 100]), (2500, [1, 10, 100, 1000, 10000])],
)
def test_a_log_axis_ends_at_a_round_number(most, ticks):
    assert list(Axis.of_counts("", most).ticks) == ticks


def test_a_chart_draws_steps_on_a_log_axis_and_straight_lines_on_a_plain_one():
    steps, straight = Line("", [(1, 0), (10, 0.5), (100, 0.5)]), Line("", [(0, 0), (0.2, 0.9), (1, 1)])
    shares = Axis.of_shares("")
    stepped = Chart("", Axis.of_counts("", 100), shares, [steps], steps=True)
    assert stepped.corners(steps) == [(0, 1000), (500, 1000), (500, 500), (1000, 500)]
    assert Chart("", shares, shares, [straight]).corners(straight) == [(0, 1000), (200, 100), (1000, 0)]


def test_runs_meet_attack_by_attack_only_when_they_ran_the_same_attacks():
    both, one = run_of(broken(0), broken(0, attack="typo")), run_of(broken(0))

    def lines(**runs):
        return {chart.title: [line.name for line in chart.lines] for chart in budget_charts(runs)}

    assert lines(a=both, b=both) == {"swap": ["a", "b"], "typo": ["a", "b"]}
    assert lines(a=both, b=one) == {"": ["a: swap", "a: typo", "b: swap"]}
    assert lines(a=run_of(result(0, "no_candidates"))) == {}


def test_a_comparison_warns_when_more_than_the_model_differs():
    run = run_of(broken(0), warnings=["Careful."])
    assert comparison_warnings({"a": run, "b": run}) == ["a, b: Careful."]
    assert "their rows and goals," in comparison_warnings({"a": run, "b": run_of(broken(1), goal="x")})[0]
