import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textspar.lexicon.grammar import Tag, inflect, parts_of_speech, tag


def test_tags_give_part_of_speech_form_and_lemma():
    sentence = "Yesterday Mary found 3 bigger mice under the leaves ."
    assert tag(sentence.split())[1:] == [
        Tag("name", "NNP", "mary"),
        Tag("verb", "VBD", "find"),
        Tag("number", "CD", "3"),
        Tag("adj", "JJR", "big"),
        Tag("noun", "NNS", "mouse"),
        Tag("other", "IN", "under"),
        Tag("other", "DT", "the"),
        Tag("noun", "NNS", "leaf"),
        Tag("other", ".", "."),
    ]


@pytest.mark.parametrize("apostrophe", "'’")
def test_contractions_give_context_but_are_not_content_words(apostrophe):
    sentence = "I don't like the film's plot but it's fine".replace("'", apostrophe)
    expected = "other other verb other other noun other other adj"
    assert [found.pos for found in tag(sentence.split())] == expected.split()


def test_long_sentences_and_tokens():
    tags = tag(["We", "watch", "the", "watch", "."] * 400 + ["x" * 1_000_000])
    assert [found.pos for found in tags[:-1]] == ["other", "verb", "other", "noun", "other"] * 400


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text(max_size=5) | st.sampled_from(["n't", "'s", "’", "can't", "the"]), max_size=6))
def test_one_tag_for_any_token(tokens):
    assert len(tag(tokens)) == len(tokens)


def test_parts_of_speech_out_of_context():
    assert parts_of_speech("Films") == {"noun", "verb"}
    assert parts_of_speech("the") == {"other"}
    assert parts_of_speech("flim") == set()


@pytest.mark.parametrize(
    ("lemma", "form", "expected"),
    [
        ("child", "NNS", "children"),
        ("sheep", "NNS", "sheep"),
        ("go", "NNS", "goes"),
        ("go", "VBN", "gone"),
        ("stop", "VBG", "stopping"),
        ("be", "VBP", "are"),
        ("good", "JJS", "best"),
        ("film", "NN", "film"),
        ("beautiful", "JJR", None),
        ("can", "VBD", None),
        ("flim", "NNS", None),
    ],
)
def test_inflect(lemma, form, expected):
    assert inflect(lemma, form) == expected
