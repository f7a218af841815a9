import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textspar.lexicon.stopwords import NEGATIONS, STOPWORDS
from textspar.lexicon.wordnet import are_antonyms, base_forms, is_offensive, senses, synonyms


def test_senses_keep_wordnets_order_counts_and_case():
    car = senses("Car", "noun")
    assert car[0].lemmas == ("car", "auto", "automobile", "machine", "motorcar")
    assert car[1].lemmas == ("car", "railcar")
    assert car[0].count > car[1].count > 0
    assert "Earth" in senses("earth")[0].lemmas
    assert list(dict.fromkeys(sense.pos for sense in senses("well"))) == ["noun", "verb", "adj", "adv"]


@pytest.mark.parametrize(
    ("word", "pos", "bases"),
    [
        ("geese", "noun", ("goose",)),
        ("churches", "noun", ("church",)),
        ("glasses", "noun", ("glasses", "glass")),
        ("found", "verb", ("found", "find")),
        ("Tries", "verb", ("try",)),
        ("nicest", "adj", ("nice",)),
        ("geese", "verb", ()),
    ],
)
def test_base_forms(word, pos, bases):
    assert base_forms(word, pos) == bases


def test_synonyms_cover_base_forms_and_respect_part_of_speech():
    assert synonyms("Films")[:2] == ("movie", "film")
    assert "film" not in synonyms("film")
    assert "shoot" in synonyms("film", "verb")
    assert "shoot" not in synonyms("film", "noun")


def test_offensive_words_and_senses_are_never_offered():
    assert any(sense.offensive for sense in senses("fairy"))
    assert "queen" not in synonyms("fairy")
    assert "sprite" in synonyms("fairy")
    assert not any(map(is_offensive, synonyms("stool") + synonyms("complain")))
    assert all(map(is_offensive, ["Shit", "bitches", "fucked", "shittier", "arses"]))
    assert not any(map(is_offensive, ["fairy", "tool", "shrimp", "Indian", "assess", "spicy", "spices", "butcher"]))


@pytest.mark.parametrize(
    "pair",
    ["good bad", "loved hates", "better worst", "huge tiny", "useful useless", "funny unfunny", "Win lose"],
)
def test_opposites(pair):
    a, b = pair.split()
    assert are_antonyms(a, b)
    assert are_antonyms(b, a)


@pytest.mark.parametrize(
    "pair",
    ["valuable invaluable", "come income", "cover discover", "price priceless", "good good", "big large"],
)
def test_not_opposites(pair):
    assert not are_antonyms(*pair.split())


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text(alphabet="好é’ _0", max_size=6).map(lambda text: text + "好"))
def test_unknown_words_have_no_relations(word):
    assert senses(word) == synonyms(word) == ()
    assert not are_antonyms(word, "good")


def test_contractions_are_listed_with_either_apostrophe():
    assert {"don't", "don’t", "n't"} <= NEGATIONS & STOPWORDS
