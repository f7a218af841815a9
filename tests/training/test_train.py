import json
import random

import numpy as np
import pytest
import torch
import transformers
from toys import REVIEWS, audit

import textspar
from textspar import InputError, RunError
from textspar.api.training import train as train_aloud
from textspar.cli import main
from textspar.data import write_csv
from textspar.training import encoders, loop
from textspar.training.batches import Example, bucketed


def train(data, out, base, **options):
    return train_aloud(data, out=out, base=base, progress=False, **options)


def accuracy(model, rows):
    answers = textspar.predict(model, rows, progress=False)
    return np.mean([answer["prediction"] == row[-1] for answer, row in zip(answers, rows, strict=True)])


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("base", ["cnn", "lstm", "tfidf", "encoder"])
def test_every_base_learns_and_its_folder_is_a_model(base, rows, tiny_base, tmp_path):
    options = {"base": tiny_base, "learning_rate": 5e-3} if base == "encoder" else {"base": base, "epochs": 6}
    result = train(rows[:80], tmp_path, validation=rows[80:], **options)
    assert result.validation_accuracy == accuracy(result, rows[80:]) >= 0.8
    assert audit(str(tmp_path), rows[80:], attack="typos", budget=5).clean_accuracy == result.validation_accuracy
    assert {file.suffix for file in tmp_path.glob("[!.]*")} == {".json", ".safetensors"}


def test_plain_transformers_loads_a_model_of_pairs_with_its_labels_and_limit(rows, tiny_base, tmp_path):
    pairs = [("the film", text, label) for text, label in rows]
    result = train(pairs, tmp_path, tiny_base, epochs=1, max_length=12)
    classify = transformers.pipeline("text-classification", str(tmp_path), top_k=None, truncation=True, device="cpu")
    assert classify.tokenizer.model_max_length == 12
    long = "a good story and " * 20
    plain = {item["label"]: item["score"] for item in classify([{"text": "the film", "text_pair": long}])[0]}
    (ours,) = textspar.predict(result, [{"text_a": "the film", "text_b": long}], progress=False)
    assert ours["probabilities"] == pytest.approx(plain, abs=1e-4)
    assert "truncated" in result.warnings[0]


def test_a_head_is_kept_only_for_the_same_classes(tiny_base):
    stored = transformers.AutoModelForSequenceClassification.from_pretrained(tiny_base)
    same, other = (
        encoders.EncoderLearner(tiny_base, [f"{stem}_{n}" for n in range(5)], None).network.cpu()
        for stem in ("label", "topic")
    )
    assert same.classifier.weight.equal(stored.classifier.weight)
    assert not other.classifier.weight.equal(stored.classifier.weight)
    torch.testing.assert_close(other.bert.state_dict(), stored.bert.state_dict())


@pytest.mark.parametrize(("base", "stop"), [("cnn", 6), ("encoder", 1), ("encoder", 4), ("encoder", 9)])
def test_a_stopped_training_resumes_to_the_same_weights(base, stop, rows, tiny_base, tmp_path, monkeypatch):
    base, steps, backward = tiny_base if base == "encoder" else base, [], loop.Trainer.backward

    def counted(self, *arguments):
        steps.append(self)
        if len(steps) == stop:
            self._next_checkpoint = 0
        if len(steps) == stop + 2:
            raise KeyboardInterrupt
        return backward(self, *arguments)

    whole = train(rows, tmp_path / "whole", base, epochs=3, batch_size=20)
    monkeypatch.setattr(loop.Trainer, "backward", counted)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 1e9)
    with pytest.raises(KeyboardInterrupt):
        train(rows, tmp_path / "torn", base, epochs=3, batch_size=20)
    with pytest.raises(InputError, match="did not finish"):
        textspar.load_model(tmp_path / "torn")
    resumed = train(rows, tmp_path / "torn", base, epochs=3, batch_size=20)
    assert len(steps) == 3 * 4 + 2  # The step after the checkpoint and the broken one are done twice.
    assert resumed.history == whole.history
    assert contents(resumed.folder) | {"training.json": b""} == contents(whole.folder) | {"training.json": b""}


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"limit": 50}, "limit"), ({"epochs": 2}, "epochs"), ({"base": "cnn"}, "base"), ({"data": REVIEWS}, "data")],
)
def test_a_finished_folder_is_reused_or_refused_but_never_changed(change, cause, rows, tmp_path):
    options = {"data": rows, "out": tmp_path, "base": "tfidf", "epochs": 1}
    first = train(**options)
    before = contents(tmp_path)
    assert train(**options) == first
    with pytest.raises(InputError, match=f"different {cause}"):
        train(**options | change)
    assert contents(tmp_path) == before


def test_overfitting_stops_early_warns_and_keeps_the_best_epoch(tmp_path):
    # The training rows teach the opposite of what the validation rows ask, and more firmly each epoch.
    taught, asked = (
        [(f"{word} {stem}{n}", label) for n in range(20) for word, label in zip(("up", "down"), labels, strict=True)]
        for stem, labels in (("x", "ab"), ("y", "ba"))
    )
    result = train(taught, tmp_path, "tfidf", validation=asked, epochs=8, batch_size=2)
    assert (len(result.history), result.record["results"]["best_epoch"]) == (3, 1)
    answers = textspar.predict(result, asked, progress=False)
    loss = -np.mean([np.log(a["probabilities"][label]) for a, (_, label) in zip(answers, asked, strict=True)])
    assert loss == pytest.approx(result.history[0]["validation_loss"])
    assert "overfitting" in result.warnings[0] and "majority class" in result.warnings[1]


@pytest.mark.parametrize(("weights", "expected"), [(None, 0.5), (False, 0.1)])
def test_class_weights_undo_an_imbalance(weights, expected, tmp_path):
    # With nothing to tell the rows apart, the best answer is each class's share of the loss.
    data = [("same", "common")] * 90 + [("same", "rare")] * 10
    held = [("same.", "common")] * 9 + [("same.", "rare")]
    options = {"epochs": 1, "batch_size": 5, "learning_rate": 0.02}
    result = train(data * 10, tmp_path, "tfidf", validation=held, class_weights=weights, **options)
    assert textspar.load_model(result).scores(["same"])[0][1] == pytest.approx(expected, abs=0.08)


def test_a_batch_taken_in_pieces_trains_as_a_whole_one(rows, tmp_path, monkeypatch):
    whole = train(rows, tmp_path / "whole", "tfidf", epochs=2)
    monkeypatch.setattr("textspar.training.baselines.SmallLearner.piece_tokens", 25)
    in_pieces = train(rows, tmp_path / "pieces", "tfidf", epochs=2)
    assert in_pieces.history[-1] == pytest.approx(whole.history[-1], abs=1e-4)


def test_batches_hold_every_row_once_and_little_padding():
    generator = random.Random(0)
    examples = [Example(np.zeros(generator.randint(1, 200)), np.zeros(0), row) for row in range(2001)]
    batches = bucketed(examples, 16, generator)
    assert sorted(example.label for batch in batches for example in batch) == list(range(2001))
    padded = sum(len(batch) * len(batch[0].ids) for batch in batches)
    assert 1 <= padded / sum(len(example.ids) for example in examples) < 1.1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"base": "./nowhere"}, "not a folder"),
        ({"base": str(REVIEWS.parent)}, "no config.json"),
        ({"epochs": 0}, "--epochs"),
        ({"learning_rate": float("nan")}, "--learning-rate"),
        ({"max_length": 41}, "at most 40 tokens"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(options, cause, rows, tiny_base, tmp_path):
    with pytest.raises(InputError, match=cause):
        train(rows, tmp_path / "out", **{"base": tiny_base} | options)
    assert not (tmp_path / "out").exists()


def test_divergence_and_damaged_files_are_named(rows, tiny_base, tmp_path):
    with pytest.raises(RunError, match="Lower --learning-rate"):
        train(rows, tmp_path / "wild", tiny_base, learning_rate=1e30)
    result = train(rows, tmp_path / "model", "tfidf", epochs=1)
    (result.folder / "network.safetensors").write_bytes(b"torn")
    with pytest.raises(InputError, match=r"network\.safetensors is damaged"):
        textspar.load_model(result)


def test_labels_stay_text_and_the_callers_randomness_is_untouched(rows, tmp_path):
    before = torch.get_rng_state()
    result = train([(text, f"<b>\x1b[31m{label}") for text, label in rows], tmp_path, "tfidf", epochs=1)
    assert torch.get_rng_state().equal(before)
    assert "&lt;b&gt;" in result._repr_html_() and "<b>" not in result._repr_html_()
    assert "\x1b" not in repr(result)


def test_the_command_fine_tunes_minilm(rows, tmp_path, capsys):
    data, out = tmp_path / "rows.csv", tmp_path / "model"
    write_csv(data, ["text", "label"], rows[:60])
    assert main(["train", str(data), "--out", str(out), "--epochs", "5", "--batch-size", "12"]) == 0
    printed = capsys.readouterr()
    results = json.loads((out / "training.json").read_text())["results"]
    assert f"{results['validation_accuracy']:.1%} on the validation rows" in printed.out
    assert "epoch 1/5" in printed.err and "epoch 1/5" not in printed.out
    assert "so few validation rows" in printed.err
    assert accuracy(out, rows[60:]) >= 0.8
