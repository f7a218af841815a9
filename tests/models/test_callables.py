import numpy as np
import pytest
import skops.io
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC
from toys import audit, reviews

import textspar
from textspar import InputError, load_model


def predict_one(answer, **options):
    (record,) = textspar.predict(lambda texts: [answer], ["text"], progress=False, **options)
    return record["prediction"], record["probabilities"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ([0.101, 0.898], ("1", {"0": 0.101, "1": 0.898})),
        (np.array([0.75, 0.25], dtype=np.float32), ("0", {"0": 0.75, "1": 0.25})),
        ({"bad": 0.2, "good": 0.8}, ("good", {"bad": 0.2, "good": 0.8})),
        ({np.int64(0): 0.2, np.int64(1): 0.8}, ("1", {"0": 0.2, "1": 0.8})),
        ("good", ("good", {"good": 1.0})),
        (np.int64(1), ("1", {"1": 1.0})),
        ({"label": "good", "score": 0.7}, ("good", {"good": 0.7})),
        ({"label": "good", "confidence": "high"}, ("good", {"good": 0.95})),
        ([{"label": "good", "score": 0.7}, {"label": "bad", "score": 0.3}], ("good", {"good": 0.7, "bad": 0.3})),
    ],
)
def test_answers_are_taken_as_they_are(answer, expected):
    assert predict_one(answer) == expected


def test_labels_name_the_classes():
    assert predict_one([0.2, 0.8], labels=["no", "yes"])[0] == "yes"
    assert predict_one(0, labels=["no", "yes"])[0] == "no"
    with pytest.raises(InputError, match="2 probabilities for the 3 labels"):
        predict_one([0.2, 0.8], labels=["a", "b", "c"])


@pytest.mark.parametrize(("answer", "cause"), [([-1.5, 2.0], "softmax"), (0.73, "must be"), (None, "must be")])
def test_other_answers_are_refused(answer, cause):
    with pytest.raises(InputError, match=cause):
        predict_one(answer)


@pytest.mark.parametrize("classifier", [LogisticRegression(C=10), LinearSVC()])
def test_a_pipeline_live_or_saved_is_really_fooled(classifier, tmp_path):
    data = reviews(28)
    pipeline = make_pipeline(TfidfVectorizer(), classifier).fit(*zip(*data, strict=True))
    skops.io.dump(pipeline, tmp_path / "model.skops")
    live, saved = (audit(model, data, attack="typos") for model in (pipeline, tmp_path / "model.skops"))
    assert live.results == saved.results
    assert live.examples
    for result in live.examples:
        assert pipeline.predict([result.adversarial])[0] == result.prediction != result.label


def test_a_skops_file_with_code_is_refused(tmp_path):
    skops.io.dump(make_pipeline(FunctionTransformer(reviews)), tmp_path / "model.skops")
    with pytest.raises(InputError, match=r"does not trust: toys\.reviews"):
        load_model(tmp_path / "model.skops")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing.py:f", "does not exist"),
        ("model.py", "which function"),
        ("model.py:absent", "nothing named 'absent'"),
        ("model.py:number", "not a model"),
        ("faulty.py:f", "ZeroDivisionError"),
        ("no_such_module:f", "No module named"),
        ("model.joblib", "pickle"),
        ("model.skops", "does not exist"),
        ("./folder", "does not exist"),
    ],
)
def test_a_bad_model_name_says_what_is_wrong(name, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model.py").write_text("number = 3")
    (tmp_path / "faulty.py").write_text("1 / 0")
    with pytest.raises(InputError, match=cause):
        load_model(name)
