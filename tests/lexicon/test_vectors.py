import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textspar.lexicon.vectors import is_word, word_vectors, zipf
from textspar.lexicon.wordnet import is_offensive


def cosine(a, b):
    first, second = word_vectors().embed([a, b])
    return first @ second


@pytest.mark.parametrize(
    ("word", "near", "opposite"),
    [
        ("good", "great", "bad"),
        ("increased", "augmented", "decreased"),
        ("cheaper", "inexpensive", "expensive"),
    ],
)
def test_synonyms_are_neighbours_and_antonyms_are_far(word, near, opposite):
    assert near in word_vectors().neighbours(word)
    assert cosine(word, opposite) < 0.3


def test_neighbours_are_the_best_cosines_in_order():
    vectors = word_vectors()
    found = vectors.neighbours("Terrible", count=10_000, floor=0.6)
    cosines = np.array([cosine("terrible", other) for other in found])
    assert "terrible" not in found
    assert (np.diff(cosines) <= 1e-6).all()
    assert cosines.min() >= 0.6 - 1e-6
    assert vectors.neighbours("terrible", count=3) == found[:3]
    assert vectors.neighbours("terrrible") == ()


def test_names_and_obscenities_have_vectors_but_are_not_offered():
    vectors = word_vectors()
    assert "Paris" in vectors
    assert "paris" not in vectors.neighbours("france", count=1000, floor=0.0)
    assert not any(map(is_offensive, vectors.neighbours("shit", count=1000, floor=0.0)))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text(max_size=8) | st.sampled_from(["film", "\ud800"]), max_size=4))
def test_any_word_embeds_to_a_unit_row(words):
    rows = word_vectors().embed(words)
    assert (rows.shape, rows.dtype) == ((len(words), 128), np.float32)
    assert np.allclose(np.linalg.norm(rows, axis=1), 1, atol=1e-5)


def test_unknown_words_are_close_when_spelt_alike():
    assert cosine("wonderfull", "wonderfulll") > 0.5 > abs(cosine("wonderfull", "好吃"))


def test_another_process_gets_the_same_vector_without_heavy_imports():
    code = """
import sys
from textspar.lexicon import grammar, vectors
assert grammar.inflect("go", "VBD") == "went"
assert not {"torch", "spacy", "lemminflect", "wordfreq"} & set(sys.modules)
print(vectors.word_vectors().embed(["flim"]).tobytes().hex())
"""
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed.strip() == word_vectors().embed(["flim"]).tobytes().hex()


def test_dictionary():
    assert zipf("The") > 7 > zipf("film") > zipf("insipid") > zipf("flim") == 0
    assert all(map(is_word, ["Form", "colour", "color", "abacuses", "don’t"]))
    assert not any(map(is_word, ["teh", "flim", ""]))
