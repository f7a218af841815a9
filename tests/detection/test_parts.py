"""The pieces of a detector, against scikit-learn and worked examples."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import ensemble, metrics, neural_network, svm
from toys import WordModel, audit, reviews

from textspar import Text, load_model
from textspar.detection import classifiers
from textspar.detection.detector import source_key
from textspar.detection.examples import split_examples
from textspar.detection.fitting import _thresholds
from textspar.detection.metrics import auroc, best_threshold, f1, figures
from textspar.detection.scoring import read_texts
from textspar.detection.signals.density import FeatureDensity
from textspar.detection.signals.reactions import Confidence, DeletionReactions, FrequentSubstitutes, ShapSignature
from textspar.detection.signals.spelling import Spelling, corrected

scores = st.lists(st.integers(0, 6), min_size=2, max_size=20).map(lambda values: np.array(values, float))


def read(signal, string):
    (finding,) = read_texts(signal, [Text((string,))])
    return finding.reading


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        (
            classifiers.Network(),
            neural_network.MLPClassifier,
            lambda m, x: np.log(np.divide(*m.predict_proba(x).T[::-1])),
        ),
        (classifiers.SupportVectors(), svm.SVC, lambda m, x: m.decision_function(x)),
        (classifiers.BoostedTrees(), ensemble.GradientBoostingClassifier, lambda m, x: m.decision_function(x)),
        (
            classifiers.Forest(),
            ensemble.RandomForestClassifier,
            lambda m, x: np.log(np.divide(*(m.predict_proba(x) + 1e-3).T[::-1])),
        ),
    ],
)
def test_stored_arrays_predict_as_scikit_learn_does(ours, theirs, expected, monkeypatch):
    rng, fitted, fit = np.random.default_rng(0), [], theirs.fit
    features = rng.normal(size=(120, 4))
    features = (features - features.mean(axis=0)) / features.std(axis=0)
    monkeypatch.setattr(theirs, "fit", lambda self, *data: fitted.append(self) or fit(self, *data))
    state = ours.fit(features, features[:, 0] * features[:, 1] + rng.normal(size=120) > 0, 0)
    new = rng.normal(size=(30, 4))
    np.testing.assert_allclose(ours.log_odds(state, new), expected(fitted[0], new), atol=1e-6)


@given(scores, scores)
def test_measures_agree_with_scikit_learn(clean, attacked):
    truth, all_scores = [0] * len(clean) + [1] * len(attacked), np.concatenate([clean, attacked])
    weights = [1 / len(clean)] * len(clean) + [1 / len(attacked)] * len(attacked)
    assert auroc(clean, attacked) == pytest.approx(metrics.roc_auc_score(truth, all_scores))
    assert f1(clean, attacked, 3) == pytest.approx(metrics.f1_score(truth, all_scores > 3, sample_weight=weights))
    best = max(f1(clean, attacked, threshold) for threshold in all_scores)
    assert f1(clean, attacked, best_threshold(clean, attacked)) == pytest.approx(best)


def test_recall_at_a_false_alarm_rate():
    clean, attacked = np.arange(100.0), np.array([98.5, 96.5, 94.5, 50.5])
    found = figures(clean, attacked, (np.arange(100), np.arange(4)), {"flag": 89, "balanced": None})
    assert [found[key] for key in ("recall_at_1", "recall_at_5", "recall", "false_alarms")] == [0.25, 0.75, 0.75, 0.1]


def test_the_threshold_keeps_its_promise_on_new_texts():
    rng = np.random.default_rng(0)
    true_rates = [1 - _thresholds(rng.random(39), [], 0.05)["flag"] for _ in range(3000)]
    assert np.mean(true_rates) == pytest.approx(0.05, abs=0.003)


def test_a_disguised_clean_text_does_not_switch_the_detector_off():
    assert _thresholds(np.array([*range(-18, 0), 20.0]), [], 0.05)["flag"] == -1


def test_no_source_is_on_both_sides_of_the_split():
    rows = reviews(40)
    texts = [Text((text,)) for text, _ in rows] + [Text((text.upper() + "!",)) for text, _ in rows]
    split = split_examples(texts, audit(WordModel(), rows, attack=["typos", "pwws"]).results, seed=0)
    training, calibration = ({source_key(e.source) for e in side} for side in (split.training, split.calibration))
    assert (len(training), len(calibration), training & calibration) == (28, 12, set())
    assert set(map(source_key, split.corpus)) == training
    assert any(example.attacked for example in split.calibration)


@pytest.mark.parametrize(
    "word", ["g0od", "b4d", "l0ve", "terr1ble", "3xcellent", "gre4t", "g\u043eod", "go\u200bod", "B\u0410D", "\u0430"]
)
def test_disguised_words_are_pointed_at(word):
    reading = read(Spelling(load_model(WordModel())), f"This is {word} and more.")
    assert ([suspect.string for suspect in reading.suspects], reading.features) == ([word], [5])


@pytest.mark.parametrize(
    "string",
    [
        "A naïve B2B café sells mp3 and MP4 players, PS5 and R2D2 toys, Web3 hype and 4x4 cars.",
        "At 5am or 10pm on the 4th, 1st and 3rd, in the 70s, 1080p, 3D, 64gb, H2O, CO2, 5μg of TNFα, COVID19.",
        "Это хороший фильм, а не плохой.",
        "He said «да» and left 👨\u200d👩\u200d👧.",
        "Ask Gaghan or Piccoli.",
    ],
)
def test_ordinary_text_is_left_alone(string):
    assert read(Spelling(load_model(WordModel())), string).suspects == []


def test_misspellings_are_corrected():
    assert [corrected(word) for word in ("terible", "mvoie", "wonderfull", "movie")] == [
        "terrible",
        "movie",
        "wonderful",
        None,
    ]


def test_confidence_and_deletion_reactions_of_a_worked_example():
    model = load_model(WordModel({"good": 3, "dull": -1}, bias=-0.5))
    assert read(Confidence(model), "good dull film").features == pytest.approx([-1.5])
    reading = read(DeletionReactions(model), "good dull film")
    assert reading.features[:4] == pytest.approx([-1.5, 1.5, 2.5, 2.5])
    assert reading.suspects[0].string == "good"


def test_a_signature_is_the_sorted_shapley_values():
    features = read(ShapSignature(load_model(WordModel({"good": 3, "fine": 2, "dull": -1}))), "fine dull good").features
    assert [*features[:3], *features[16:18]] == pytest.approx([3, 2, 0, -1, 0], abs=1e-6)


def test_fgws_restores_the_common_synonym():
    model = WordModel({"movie": 2}, bias=-1)
    signal = FrequentSubstitutes(load_model(model))
    signal.learn([Text((f"the movie {n}",)) for n in range(40)], 0)
    reading = read(signal, "the flick")
    assert reading.recovered.input == "the movie"
    assert reading.features == pytest.approx(
        [model(["the flick"])[0]["negative"] - model(["the movie"])[0]["negative"]]
    )


def test_rde_finds_a_text_unlike_the_others(sst2):
    signal, rows = FeatureDensity(sst2), reviews(100)
    signal.learn([Text((text,)) for text, _ in rows[:98]], 0)
    assert read(signal, "Interest rates were left unchanged.").features > read(signal, rows[99][0]).features
