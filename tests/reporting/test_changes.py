import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reporting.made_runs import broken

from textspar.reporting import printable
from textspar.reporting.changes import Change, Skipped, changes_of, disguises, excerpts
from textspar.text import Edit


@pytest.mark.parametrize(
    ("text", "edits", "changes"),
    [
        ("😀😀 a thin in joke", [(10, 12, "inner")], [("in", "inner")]),
        ("it's 'superb', yes", [(7, 8, "v"), (10, 10, "x")], [("superb", "svpexrb")]),
        ("so good", [(7, 7, "s")], [("good", "goods")]),
        ("so good", [(3, 3, "very ")], [("", "very ")]),
        ("so very good", [(3, 8, "")], [("very ", "")]),
        ("菜很好吃", [(2, 3, "郝")], [("好", "郝")]),
    ],
)
def test_edits_are_shown_as_whole_words(text, edits, changes):
    assert changes_of(broken(0, text, edits=tuple(Edit("text", *edit) for edit in edits))) == changes


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("ab  '.😀好", max_size=120), st.data())
def test_the_pieces_spell_the_original_and_the_adversarial_text(text, data):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)), min_size=2, max_size=8)))
    spans = zip(cuts[::2], cuts[1::2], strict=False)
    edits = tuple(Edit("text", *span, data.draw(st.text("x \u200b", max_size=3))) for span in spans)
    result = broken(0, text, edits=edits)
    pieces = excerpts(result, data.draw(st.integers(1, 12)))["text"]
    for side, expected in ((0, text), (-1, result.adversarial)):
        assert "".join(piece if isinstance(piece, str) else piece[side] for piece in pieces) == expected


def test_a_long_text_is_cut_at_spaces_round_its_edits():
    pieces = excerpts(broken(0, "abc " * 50 + "fine" + " xyz" * 50), 10)["text"]
    assert [type(piece) for piece in pieces] == [Skipped, str, Change, str, Skipped]
    assert pieces[1:4] == [" abc abc abc ", ("fine", "nice"), " xyz xyz xyz "]


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("bad", "b\u200bad", "b<U+200B>ad"),
        ("bad", "bаd", "b<U+0430>d"),
        ("bad", "ｂad\u00a0", "<U+FF42>ad<U+00A0>"),
        ("bad", "bx\bad\u3164", "bx<U+0008>ad<U+3164>"),
        ("café", "саfé", "<U+0441><U+0430>fé"),
        ("плохо", "плoхо", "пл<U+006F>хо"),
        ("плохо", "не очень", "не очень"),
        ("好", "hao郝", "hao郝"),
    ],
)
def test_invisible_characters_and_look_alikes_are_spelt_out(old, new, shown):
    assert Change(old, new).spelt_out() == (old, shown)


def test_each_disguise_is_named_once():
    names = disguises([Change("bad", "bа\u200bd"), Change("sad", "sаd")])
    assert names == ["U+0430 cyrillic small letter a", "U+200B zero width space"]


def test_printable_escapes_what_a_terminal_would_obey_and_nothing_else():
    assert printable("\x1b[2J\x9b\r\n\u202e\u2066\u2028\ud800") == r"\x1b[2J\x9b\r\n\u202e\u2066\u2028\ud800"
    harmless = "[red]x[/red] café 好 👩\u200d🔬 C:\\new"
    assert printable(harmless) == harmless
