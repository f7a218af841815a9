import io
import json
import re
import sys
from html.parser import HTMLParser

import pytest
from toys import WEIGHTS, WordModel, reviews

import textspar
from textspar.api.explaining import explain
from textspar.cli import main

TEXT = "A lovely film, with a great cast and one dull hour."
HOSTILE = "good <script>alert(1)</script> [red]x[/red] \x1b]0;owned\x07 {{ 7*7 }} \"'><img src=x onerror=a> \u202ebad"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "toy.py").write_text(
        "from toys import WordModel\ndef predict(texts):\n    print('chatter')\n    return WordModel()(texts)\n"
    )

    def run(*arguments):
        status = main(["explain", "toy.py:predict", *arguments])
        return status, *capsys.readouterr()

    return run


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_json_gives_each_word_its_weight_and_place(command):
    status, out, _ = command(TEXT, "--json")
    found = json.loads(out)
    assert (status, found["prediction"], found["label"], found["exact"]) == (0, "positive", "positive", False)
    assert [TEXT[word["start"] : word["end"]] for word in found["words"]] == re.findall(r"\w+", TEXT)
    for word in found["words"]:
        assert word["value"] == pytest.approx(WEIGHTS.get(word["word"], 0), abs=1e-6)
    assert (found["base"], found["full"]) == pytest.approx((-0.37, WordModel().logit(TEXT)))


def test_a_pair_and_another_class(command):
    found = json.loads(command("good plot", "bad", "--label", "POSITIVE", "--json")[1])
    assert (found["prediction"], found["label"]) == ("negative", "positive")
    assert [(word["field"], word["value"]) for word in found["words"]] == [
        ("text", pytest.approx(2.1)),
        ("text", pytest.approx(0)),
        ("text_pair", pytest.approx(-2.3)),
    ]


def test_the_terminal_is_legible_without_colour(command):
    out = command(TEXT)[1]
    assert '"great" counts most, towards positive.' in out
    assert "A lovely[+1.70] film, with a great[+2.70] cast and one dull[-1.90] hour." in out
    assert re.findall(r"^(\w+) +([+-][\d.]+) ", out, re.M) == [
        ("great", "+2.70"),
        ("dull", "-1.90"),
        ("lovely", "+1.70"),
    ]
    assert "\x1b" not in out and "chatter" not in out


def test_colour_tells_the_sides_apart_and_users_escapes_stay_text(command, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    out = command(HOSTILE)[1]
    good, bad = (re.search(rf"48;5;(\d+)m{word}", out)[1] for word in ("good", "bad"))
    assert good != bad
    plain = re.sub(r"\x1b\[[\d;]*m", "", out)
    assert "[red]x[/red] \\x1b]0;owned\\x07" in plain
    assert not set(plain) & set("\x1b\x07\u202e")


def test_an_ascii_terminal_gets_ascii(command, monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", stream)
    assert command("good café")[0] == 0
    assert re.search(rb"good\[\+2.10\] caf\\xe9.*#{20}", stream.buffer.getvalue(), re.S)


def test_the_page_shades_the_words_and_holds_users_text_as_text(command, tmp_path):
    assert command(HOSTILE, "--out", "why.html", "--labels", "negative,positive")[0] == 0
    page = Parsed((tmp_path / "why.html").read_text(encoding="utf-8"))
    assert not {tag for tag, _ in page.tags} & {"script", "img"}
    assert HOSTILE.replace("\x1b", "\\x1b").replace("\x07", "\\x07").replace("\u202e", "\\u202e") in page.text
    marks = [(mark["class"], mark["title"]) for tag, mark in page.tags if tag == "mark"]
    assert [mark for mark in marks if "shade-0" not in mark[0]] == [
        ("against shade-4", "-2.10"),
        ("towards shade-4", "+2.30"),
    ]


def test_a_notebook_gets_the_page_and_hostile_labels_stay_text():
    label = "<img src=x>[/red]"
    found = explain(lambda texts: [label if "go\u200bod" in text else "other" for text in texts], "go\u200bod film")
    ((tag, frame),) = Parsed(found._repr_html_()).tags
    page = Parsed(frame["srcdoc"])
    assert (tag, "img" in dict(page.tags)) == ("iframe", False)
    for shown in (page.text, repr(found)):
        assert f'"go<U+200B>od" counts most, towards {label}.' in shown


@pytest.mark.parametrize(
    ("text", "reason"), [("", "is empty"), (" \n", "is empty"), ("?!", "no words"), ("😀👩‍🔬", "no words")]
)
def test_a_text_without_words_is_a_named_skip(text, reason, command, tmp_path):
    status, out, _ = command(text, "--out", "why.html")
    assert status == 0
    assert reason in out and reason in (tmp_path / "why.html").read_text(encoding="utf-8")
    found = json.loads(command(text, "--json")[1])
    assert (found["words"], found["prediction"]) == ([], "negative" if text.strip() else None)


def test_a_model_that_gives_only_labels():
    def vote(texts):
        return ["spam" if {"free", "prize"} <= set(text.split()) else "ham" for text in texts]

    assert explain(vote, "a free prize", scale="probability").values == pytest.approx([0, 0.5, 0.5])
    assert "only a label" in explain(vote, "a free prize").warnings[0]
    assert "No word counts towards or against ham." in repr(explain(vote, " ".join("abcdefghijklmnop")))
    with pytest.raises(textspar.InputError, match="labels are: ham"):
        explain(vote, "a note", label="spam")


def test_a_linear_pipeline_gets_its_coefficients():
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    pipeline = make_pipeline(CountVectorizer(), LogisticRegression()).fit(*zip(*reviews(28), strict=True))
    weights = dict(zip(pipeline[0].get_feature_names_out(), pipeline[1].coef_[0], strict=True))
    found = explain(pipeline, TEXT, label="positive")
    assert found.values == pytest.approx([weights.get(word.string, 0) for word in found.words], abs=1e-6)


def test_a_cut_text_says_so():
    model = textspar.load_model(WordModel())
    model.visible = lambda value: (len("a good film"),)
    found = explain(model, "a good film and so on")
    assert found.as_json()["truncated"]
    assert "reads 3 of its 6 words" in found.warnings[0]
    assert "film [not read: and so on" in repr(found)
    assert 'class="unread"> and so on' in Parsed(found._repr_html_()).tags[0][1]["srcdoc"]


def test_a_failing_model_is_named_as_the_cause():
    with pytest.raises(textspar.RunError, match="words deleted: IndexError"):
        explain(lambda texts: [text.split()[1] for text in texts], "two words")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["not", "in", "quotes"], "put each in quotes"),
        (["good", "--label", "neutral"], "negative (0), positive (1)"),
        (["good", "--out", "toy.py"], "must end in .html"),
        (["good", "--out", "absent/why.html"], "does not exist"),
        (["caf\udce9"], "not valid Unicode"),
        ([TEXT, "--queries", "3"], "at least 24"),
    ],
    ids=range(6),
)
def test_bad_input_names_its_cause(arguments, cause, command):
    status, _, err = command(*arguments)
    assert (status, cause in err) == (2, True)
