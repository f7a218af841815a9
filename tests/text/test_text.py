import pytest
from hypothesis import given
from hypothesis import strategies as st

from textspar.text import Edit, Text, main_script, match_case


def words(string):
    return [word.string for word in Text((string,)).words]


@pytest.mark.parametrize(
    ("string", "expected"),
    [
        ("They call it 'superb' but I don't.", ["They", "call", "it", "superb", "but", "I", "don't"]),
        ("They call it ‘superb’ but I don’t.", ["They", "call", "it", "superb", "but", "I", "don’t"]),
        (">>>>>> dull plot <<<<<<", ["dull", "plot"]),
        ("bad<br />film &amp; cast &#39;", ["bad", "film", "cast"]),
        ('<a href="/good/film">link</a>', ["link"]),
        ("see https://example.org/great-film?x=good or www.example.org/bad", ["see", "or"]),
        ("mail good.film@example.org or example.com today", ["mail", "or", "today"]),
        ("worse <but not much worse> than 3.50", ["worse", "but", "not", "much", "worse", "than", "3.50"]),
        ("cafe\u0301 go\u200bod", ["cafe\u0301", "go\u200bod"]),
        ("one [SEP] two <SPLIT> three", ["one", "two", "three"]),
        ("菜很好", ["菜", "很", "好"]),
        ("?! 😀", []),
        ("", []),
    ],
)
def test_what_is_a_word(string, expected):
    assert words(string) == expected


def test_only_the_chosen_word_changes():
    text = Text(("This is a thin in joke",))
    assert text.apply([text.words[1].becomes("was")]).input == "This was a thin in joke"
    assert text.apply([text.words[4].becomes("inside")]).input == "This is a thin inside joke"


def test_later_edits_land_after_a_longer_replacement():
    text = Text(("poor sound and poor light",))
    edits = [text.words[3].becomes("dim"), text.words[0].becomes("not so good")]
    assert text.apply(edits).input == "not so good sound and dim light"
    assert text.words_changed(edits[1:]) == 1 / 5


def test_splitting_a_word_changes_one_word():
    text = Text(("lovely quiet little hotel",))
    assert text.words_changed([Edit("text", 3, 3, " ")]) == 0.25
    assert text.words_changed([Edit("text", 0, 6, "lov ely")]) == 0.25


def test_fields_stay_apart():
    text = Text(("a [SEP] good", "good <SPLIT> b"), ("z", "a"))
    assert text.apply([Edit("a", 0, 4, "fine")]).as_json() == {"z": "a [SEP] good", "a": "fine <SPLIT> b"}
    assert text.touched([Edit("a", 0, 4, "fine")]) == {2}


def test_overlapping_edits_are_refused():
    with pytest.raises(ValueError, match="overlaps"):
        Text(("abcdef",)).apply([Edit("text", 0, 3, ""), Edit("text", 2, 4, "")])


@given(st.text("ab é😀'\n.", max_size=30), st.data())
def test_edits_agree_with_splicing_from_the_right(string, data):
    cuts = sorted(data.draw(st.sets(st.integers(0, len(string)), max_size=8)))
    spans = zip(cuts[::2], cuts[1::2], strict=False)
    edits = [Edit("text", start, end, data.draw(st.text(max_size=3))) for start, end in spans]
    expected = string
    for edit in reversed(edits):
        expected = expected[: edit.start] + edit.new + expected[edit.end :]
    text = Text((string,))
    assert text.apply(data.draw(st.permutations(edits))).input == expected
    overlapped = {i for i, w in enumerate(text.words) for e in edits if e.start < w.end and w.start < e.end}
    assert text.touched(edits) == overlapped


def test_removal_takes_one_space():
    text = Text(("a good film.",))
    assert [text.apply([text.removal(word)]).input for word in text.words] == ["good film.", "a film.", "a good."]


def test_a_window_keeps_its_size_at_the_ends():
    text = Text(("a b c d e f!", "x y"), ("one", "two"))
    spans = [text.window(index, 1) for index in (0, 3, 5)]
    assert [text.fields[0][start:end] for start, end in spans] == ["a b c", "c d e", "d e f!"]
    assert text.window(6, 1) == (0, 3)


def test_letter_case_and_scripts():
    assert [match_case("fine", like) for like in ("good", "Good", "GOOD", "I")] == ["fine", "Fine", "FINE", "Fine"]
    assert [main_script(s) for s in ("good", "这家餐厅", "とても良い映画", "12")] == [
        "Latin",
        "Chinese",
        "Japanese",
        None,
    ]
