import csv

import numpy as np
import pytest
import torch
import transformers
from toys import REVIEWS, SST2

from textspar import InputError, load_model
from textspar.models.masked import masked_language_model
from textspar.models.sentences import sentence_encoder

TEXTS = ["Awful", "a good film", "a dull film", "Café 😀 [SEP] [PAD] <pad> it is", "long and slow " * 40]
PAIRS = [("a man eats", "he is hungry"), ("it rains " * 40, "[SEP] wet"), ("a", "b")]
TINY = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 48}


@pytest.fixture(scope="module")
def tokenizer():
    return transformers.AutoTokenizer.from_pretrained(
        SST2, model_input_names=["input_ids", "token_type_ids", "attention_mask"], model_max_length=40
    )


def tiny(family, **settings):
    torch.manual_seed(0)
    usual = {"vocab_size": 30522, "num_labels": 3, "pad_token_id": 0, "initializer_range": 0.3}
    config = transformers.AutoConfig.for_model(family, **usual | TINY | settings)
    return transformers.AutoModelForSequenceClassification.from_config(config).eval()


def plainly(network, tokenizer, value):
    batch = tokenizer(*([value] if isinstance(value, str) else value), truncation=True, return_tensors="pt")
    with torch.no_grad():
        return network(**batch).logits.softmax(dim=1)[0].float().numpy()


@pytest.mark.parametrize("inputs", [TEXTS, PAIRS])
@pytest.mark.parametrize(
    ("family", "settings", "path"),
    [
        ("bert", {}, "tuned"),
        ("bert", {"num_hidden_layers": 1}, "tuned"),
        ("distilbert", {"hidden_dim": 48}, "tuned"),
        ("roberta", {}, "tuned"),
        ("xlm-roberta", {}, "tuned"),
        ("camembert", {}, "tuned"),
        ("bert", {"hidden_act": "relu"}, "general"),
        ("electra", {"embedding_size": 16}, "general"),
        ("gpt2", {"pad_token_id": None}, "general"),
    ],
)
def test_every_path_agrees_with_plain_transformers(tokenizer, family, settings, path, inputs):
    network = tiny(family, **settings)
    model = load_model((network, tokenizer))
    expected = [plainly(network, tokenizer, value) for value in inputs]
    assert model.backend.startswith(path)
    np.testing.assert_allclose(model.exact_scores(inputs), expected, atol=1e-4)
    np.testing.assert_allclose(model.scores(inputs), expected, atol=0.1)


def test_the_real_model_agrees_with_plain_transformers(sst2, plain_sst2):
    texts = [*TEXTS, "A good film. " * 200]
    expected = [[plain_sst2(text)[label] for label in sst2.labels] for text in texts]
    np.testing.assert_allclose(sst2.exact_scores(texts), expected, atol=1e-5)
    np.testing.assert_allclose(sst2.scores(texts), expected, atol=0.05)
    assert sst2.backend.startswith("tuned")


def test_a_real_roberta_on_pairs_agrees_with_plain_transformers():
    name = "cross-encoder/nli-MiniLM2-L6-H768"
    model = load_model(name)
    expected = [plainly(model.network, transformers.AutoTokenizer.from_pretrained(name), pair) for pair in PAIRS]
    np.testing.assert_allclose(model.exact_scores(PAIRS), expected, atol=1e-4)
    assert model.backend.startswith("tuned")


def test_an_answer_does_not_depend_on_its_batch(sst2):
    with REVIEWS.open(encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    for scores in (sst2.scores, sst2.exact_scores):
        assert np.array_equal(scores(texts)[:6], [scores([text])[0] for text in texts[:6]])


def test_without_bfloat16_one_path_does_both(tokenizer, monkeypatch):
    monkeypatch.setenv("TEXTSPAR_FLOAT32", "1")
    network = tiny("bert")
    model = load_model((network, tokenizer))
    assert (model.tolerance, model.backend) == (0, f"tuned path, float32 on {network.device.type}")
    np.testing.assert_allclose(model.scores(TEXTS), [plainly(network, tokenizer, t) for t in TEXTS], atol=1e-4)


def test_a_hooked_model_runs_its_own_forward_and_is_left_as_it_was(tokenizer):
    network = tiny("bert").train()
    network.classifier.register_forward_hook(lambda module, inputs, logits: -logits)
    threads = torch.get_num_threads()
    found = load_model((network, tokenizer)).exact_scores(TEXTS)
    assert (network.training, network.dtype, torch.get_num_threads()) == (True, torch.float32, threads)
    np.testing.assert_allclose(found, [plainly(network.eval(), tokenizer, text) for text in TEXTS], atol=1e-4)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_precision_is_searched_on_the_tuned_path_and_confirmed_on_its_own(tokenizer, dtype):
    network = tiny("bert").to(dtype)
    model = load_model((network, tokenizer))
    expected = [plainly(network, tokenizer, text) for text in TEXTS]
    assert model.backend.startswith("tuned") and model.tolerance
    np.testing.assert_allclose(model.exact_scores(TEXTS), expected, atol=0.01)
    np.testing.assert_allclose(model.scores(TEXTS), expected, atol=0.1)


def test_one_logit_is_a_yes_or_no(tokenizer):
    network = tiny("bert", num_labels=1, id2label={0: "toxic"})
    model = load_model((network, tokenizer))
    expected = network(**tokenizer("rude", return_tensors="pt")).logits.sigmoid().item()
    assert model.labels == ["not toxic", "toxic"]
    assert model.exact_scores(["rude"])[0][1] == pytest.approx(expected, abs=1e-5)


def test_what_is_visible_is_what_truncation_keeps(tokenizer):
    model = load_model((tiny("bert"), tokenizer))
    assert model.visible("good " * 100) == (len("good " * 38) - 1,)
    assert model.visible("good " * 38) == (len("good " * 38),)
    assert model.visible(("good " * 100, "bad film")) == (len("good " * 35) - 1, len("bad film"))


def test_a_folder_a_pipeline_and_a_live_model_are_one_model(tokenizer, tmp_path):
    network = tiny("bert")
    network.save_pretrained(tmp_path)
    with pytest.raises(InputError, match="tokenizer"):
        load_model(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    pipeline = transformers.pipeline("text-classification", str(tmp_path))
    assert len({load_model(s).fingerprint() for s in (tmp_path, pipeline, pipeline.model, (network, tokenizer))}) == 1
    network.classifier.bias.data += 1
    assert load_model((network, tokenizer)).fingerprint() != load_model(tmp_path).fingerprint()


def test_what_is_no_classifier_is_refused(tokenizer, tmp_path):
    with pytest.raises(InputError, match=r"no config\.json"):
        load_model(tmp_path)
    with pytest.raises(InputError, match="not a trained text classifier"):
        load_model("distilbert/distilbert-base-uncased")
    with pytest.raises(InputError, match="multi label"):
        load_model((tiny("bert", problem_type="multi_label_classification"), tokenizer))
    with pytest.raises(InputError, match="not a sequence classifier"):
        load_model((tiny("bert").bert, tokenizer))


def test_sentence_vectors_are_plain_mean_pooling():
    name = "sentence-transformers/all-MiniLM-L6-v2"
    network, tokenizer = transformers.AutoModel.from_pretrained(name), transformers.AutoTokenizer.from_pretrained(name)
    for text, vector in zip(TEXTS, sentence_encoder()(TEXTS), strict=True):
        mean = network(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(dim=0).detach().numpy()
        assert vector @ mean / np.linalg.norm(mean) > 0.999


def test_gaps_are_filled_as_the_pipeline_fills_them():
    fill = transformers.pipeline("fill-mask", "distilbert/distilbert-base-uncased")
    best = fill("The soup was [MASK] and salty.")[0]
    (gap,) = masked_language_model()([("The soup was ", " and salty.", best["token_str"], "soporific")])
    assert np.exp(gap.log_probabilities[0]) == pytest.approx(best["score"], rel=0.15)
    assert np.isnan(gap.log_probabilities[1])
    assert best["token_str"] in gap.likeliest


def test_edits_that_the_tokenizer_undoes_are_known(sst2):
    assert [sst2.reads_alike("good", new) for new in ("go\u200bod", "g\u043eod", "god")] == [True, False, False]
