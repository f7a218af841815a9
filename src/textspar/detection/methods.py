"""The named detectors."""

from collections.abc import Callable
from dataclasses import dataclass

from textspar.detection.classifiers import BoostedTrees, Classifier, Forest, Network, SupportVectors
from textspar.detection.signals.base import Signal, State
from textspar.detection.signals.combined import Combined
from textspar.detection.signals.density import FeatureDensity
from textspar.detection.signals.discriminator import Discriminator
from textspar.detection.signals.reactions import Confidence, DeletionReactions, FrequentSubstitutes, ShapSignature
from textspar.detection.signals.spelling import Spelling
from textspar.models import Model


@dataclass(frozen=True)
class Method:
    name: str
    summary: str
    signal: Callable[[Model, State | None], Signal]
    #: Trained on clean and attacked texts. Without one, the signal's single feature is the score.
    classifier: Classifier | None = None


METHODS = {
    method.name: method
    for method in (
        Method(
            "combined", "Find the suspect words, put them right, and see if the answer moves", Combined, BoostedTrees()
        ),
        Method("shap-nn", "A neural network on the text's signature of Shapley values", ShapSignature, Network()),
        Method("shap-forest", "A random forest on that signature", ShapSignature, Forest()),
        Method("shap-svm", "A support vector machine on that signature", ShapSignature, SupportVectors()),
        Method("confidence", "The model's own uncertainty: the baseline", Confidence),
        Method("fgws", "The confidence lost when rare words become common synonyms", FrequentSubstitutes),
        Method("wdr", "Boosted trees on the model's reaction to losing each word", DeletionReactions, BoostedTrees()),
        Method("rde", "The distance from clean texts in the model's own features", FeatureDensity),
        Method("disp", "A discriminator of perturbed words, which also recovers the text", Discriminator),
        Method("spelling", "Digits inside words, mixed scripts, invisible characters, misspellings", Spelling),
    )
}
DEFAULT_METHOD = "combined"
