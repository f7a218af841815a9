"""What the typos, unicode and synonyms threat models offer."""

import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA
from toys import WordModel

from textspar import Text, load_model
from textspar.attacks.character_swaps import LOOK_ALIKE_LETTERS, NEAR_KEYS
from textspar.attacks.recipes import THREATS
from textspar.engine import Engine
from textspar.lexicon.storage import TABLES
from textspar.lexicon.wordnet import are_antonyms, is_offensive

words = st.text("abcdeghinoprst", min_size=3, max_size=9)


def offered(threat, string, word):
    text = Text((string,))
    options = THREATS[threat].options(text, [len(string)], random.Random(0))
    return {edit.new for edits in options.values() for edit in edits if text.old(edit) == word}


@given(words)
def test_a_typo_is_one_slip_that_keeps_the_first_letter_recognisable(word):
    for typo in offered("typos", word, word):
        assert OSA.distance(word, typo) == 1
        assert typo[0] == word[0] or typo[0].isdigit()


def test_typos_of_a_worked_example():
    typos = offered("typos", "a good film", "good")
    assert {"g0od", "godo", "goid", "goodd"} <= typos
    assert not {"god", "goof", "hood", "gmod"} & typos
    assert (set(NEAR_KEYS["g"]), set(NEAR_KEYS["q"])) == (set("fhtyvb"), set("wa"))


@given(words | words.map(str.upper))
def test_a_unicode_edit_looks_the_same(word):
    latin = {twin: letter for letter, twins in LOOK_ALIKE_LETTERS.items() for twin in twins}
    edits = offered("unicode", word, word)
    assert edits
    for new in edits:
        assert not new.isascii()
        assert "".join(latin.get(c, c) for c in new if unicodedata.category(c) != "Cf") == word


@pytest.mark.parametrize(
    ("string", "word", "wanted", "unwanted"),
    [
        ("Two movies are on.", "movies", {"films"}, {"film"}),
        ("She hated it.", "hated", {"loathed", "detested"}, {"loathe"}),
        ("It is an awful play.", "awful", {"appalling"}, {"terrible"}),
        ("It is a terrible play.", "terrible", {"dreadful"}, {"awful"}),
        ("Terrible acting.", "Terrible", {"Awful"}, {"awful"}),
        ("IT IS TERRIBLE", "TERRIBLE", {"AWFUL"}, {"awful"}),
        ("The ending is believable.", "believable", {"credible"}, {"unbelievable"}),
        ("It is too slow.", "too", {"overly"}, set()),
    ],
)
def test_synonyms_keep_form_article_and_case(string, word, wanted, unwanted):
    found = offered("synonyms", string, word)
    assert wanted <= found and not unwanted & found


@pytest.mark.parametrize(
    ("string", "word"),
    [
        ("We saw A Beautiful Mind.", "Beautiful"),
        ("Great Expectations is long.", "Great"),
        ("It has three stars.", "three"),
        ("It is never fun.", "never"),
        ("It is hardly fun.", "hardly"),
        ("A good-looking man.", "good"),
        ("It is too slow to enjoy.", "too"),
        ("I liked it too.", "too"),
        ("He poses rather than acts.", "rather"),
    ],
)
def test_names_numbers_negation_and_set_phrases_are_left_alone(string, word):
    assert offered("synonyms", string, word) == set()


def test_the_thesaurus_has_no_antonym_or_obscenity():
    pairs = [
        (head.removesuffix(":"), word)
        for table in TABLES.glob("thesaurus-*.txt")
        for head, *rest in map(str.split, table.read_text().splitlines()[1:])
        for word in rest
        if word != "|"
    ]
    assert len(pairs) > 25_000
    assert [pair for pair in pairs if are_antonyms(*pair) or is_offensive(pair[1])] == []


@pytest.mark.parametrize(
    ("string", "old", "new", "fits"),
    [
        ("The film was boring from start to finish.", "boring", "tedious", True),
        ("The town suffers from a lack of water.", "suffers", "sustains", False),
        ("The special effects are cheap.", "special", "remarkable", False),
    ],
)
def test_the_check_in_context_never_asks_the_model_under_test(string, old, new, fits):
    text, model = Text((string,)), WordModel()
    (edit,) = (word.becomes(new) for word in text.words if word.string == old)
    assert new in offered("synonyms", string, old)
    ((_, allowed),) = Engine(load_model(model)).run([(0, THREATS["synonyms"].allowed(text, [(edit,)]))])
    assert (allowed, model.asked) == ([(edit,)] * fits, [])
