import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from textspar.models.vocabulary import SEPARATOR, UNKNOWN, Vocabulary
from textspar.training.baselines import SmallLearner

TEXTS = ["Awful", "", "a good film", "Café 😀 [PAD] [UNK] 很好", "long and slow, " * 90, ("it rains", "a dull hotel")]


@pytest.fixture(scope="module")
def models(rows):
    torch.manual_seed(0)
    inputs = [text for text, _ in rows]
    learners = {kind: SmallLearner(kind, ["a", "b", "c"], None, inputs) for kind in ("cnn", "lstm", "tfidf")}
    learners["tfidf"].network.weights.weight.data.normal_()
    learners["cnn"].network.bias.data.normal_(std=0.1)
    return {kind: learner.model() for kind, learner in learners.items()}


@pytest.mark.parametrize("kind", ["cnn", "lstm", "tfidf"])
def test_scores_are_the_plain_networks_whatever_the_batch(models, rows, kind):
    model, inputs = models[kind], TEXTS + [text for text, _ in rows[:40]]
    together = model.scores(inputs)
    np.testing.assert_array_equal(together, [model.scores([value])[0] for value in inputs])
    np.testing.assert_array_equal(together[3:20], model.scores(inputs[3:20]))
    for tokens, answer in zip(model.tokenise(inputs), together, strict=True):
        # Real words stand where the padding is, and must not be read.
        ids, mask = torch.tensor([[*tokens.ids, 5, 6, 7]]), torch.tensor([[1] * len(tokens.ids) + [0] * 3])
        np.testing.assert_allclose(model.network(ids, mask).logits.softmax(dim=1)[0].detach(), answer, atol=1e-5)


@pytest.mark.parametrize("kind", ["cnn", "lstm"])
def test_embeddings_can_be_given_and_have_gradients(models, kind):
    network, ids, mask = models[kind].network, torch.tensor([[4, 9, 6, 0]]), torch.tensor([[1, 1, 1, 0]])
    vectors = network.get_input_embeddings()(ids).detach().requires_grad_()
    logits = network(inputs_embeds=vectors, attention_mask=mask).logits
    torch.testing.assert_close(logits, network(input_ids=ids[:, :3]).logits)
    (gradient,) = torch.autograd.grad(logits[0, 0], vectors)
    assert gradient[0].any(dim=1).tolist() == [True, True, True, False]


def test_tfidf_agrees_with_scikit_learn(models, rows):
    model, texts = models["tfidf"], [text for text, _ in rows]
    network, words = model.network, ["", "", "", *model.tokenise.words]
    names = words + [f"{words[key // len(words)]} {words[key % len(words)]}" for key in network.bigrams.tolist()]
    used = [number for number, name in enumerate(names) if name.strip()]
    oracle = TfidfVectorizer(
        vocabulary=[names[n] for n in used], ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\S+"
    ).fit(texts)
    asked = [*texts[:20], "the film the film was unheard of"]
    logits = torch.tensor(oracle.transform(asked) @ network.weights.weight.detach().numpy()[used])
    np.testing.assert_allclose(model.scores(asked), logits.softmax(dim=1), atol=1e-5)


def test_words_are_read_in_lower_case_and_a_pair_shares_the_limit():
    read = Vocabulary(["don't", "go", "!"], limit=8)
    assert read(["DON’T  go, [UNK]!"])[0].ids == [3, 4, UNKNOWN, UNKNOWN, 5]
    assert read([("go " * 9, "!")])[0].ids == [4, 4, 4, 4, SEPARATOR, 5]
    assert read.visible(("go " * 9, "! ")) == (11, 2)


@given(st.text("ab ,\n好", max_size=40))
def test_the_visible_part_is_just_what_is_read(text):
    read, unlimited = Vocabulary(["a", "b", ",", "好"], limit=8), Vocabulary(["a", "b", ",", "好"], limit=99)
    (end,) = read.visible(text)
    assert unlimited([text[:end]]) == read([text])
    assert (end == len(text)) == (unlimited([text]) == read([text]))
