"""Warnings about a trained model."""

from collections import Counter
from collections.abc import Iterator, Sequence

from textspar.text import fields_of
from textspar.training.loop import Trainer
from textspar.training.split import Labelled

# Training accuracy this far above validation accuracy is overfitting.
OVERFITTING_GAP = 0.1
FEW_VALIDATION_ROWS = 20


def majority_share(rows: Sequence[Labelled]) -> float:
    return max(Counter(row.label for row in rows).values()) / len(rows)


def check_training(trainer: Trainer) -> Iterator[str]:
    history, best, validation = trainer.state.history, trainer.best_epoch(), trainer.split.validation
    if cut := _count_cut(trainer):
        yield (
            f"Texts were cut short (truncated) in {cut:,} of the {len(trainer.encoded):,} training rows: the model "
            f"reads {trainer.learner.tokenise.limit:,} tokens (--max-length) and never sees the rest."
        )
    if (last := history[-1]).training_accuracy - last.validation_accuracy > OVERFITTING_GAP:
        yield (
            f"The model is overfitting: in epoch {len(history)} it was right on {last.training_accuracy:.1%} of the "
            f"training rows but {last.validation_accuracy:.1%} of the validation rows. The weights of the best "
            f"epoch, {best + 1}, were kept. More rows help most."
        )
    if trainer.plan.class_weights:
        measure, reached = "balanced accuracy", history[best].balanced_accuracy
        floor = 1 / len({row.label for row in validation})
    else:
        measure, reached, floor = "accuracy", history[best].validation_accuracy, majority_share(validation)
    if reached <= floor + (floor * (1 - floor) / len(validation)) ** 0.5:
        yield (
            f"The model is no better, within noise, than always answering the majority class: its {measure} is "
            f"{reached:.1%} against {floor:.1%}. Check the labels, or try more rows, more --epochs or another "
            "--learning-rate."
        )
    if len(validation) < FEW_VALIDATION_ROWS:
        yield (
            f"With so few validation rows ({len(validation)}), the accuracy and the choice of epoch owe much to "
            "chance. Add rows, or give --validation."
        )


def _count_cut(trainer: Trainer) -> int:
    tokenise = trainer.learner.tokenise
    rows = zip(trainer.split.training, trainer.encoded, strict=True)
    long = (row.input for row, example in rows if len(example.ids) >= tokenise.limit // len(fields_of(row.input)))
    return sum(tokenise.visible(value) != tuple(map(len, fields_of(value))) for value in long)
