"""From a split and settings to a finished folder."""

import math
import time
from collections import Counter
from pathlib import Path
from typing import Any

from textspar.errors import InputError
from textspar.models.networks import NETWORKS
from textspar.models.trained import TrainedFolder
from textspar.training.checks import check_training, majority_share
from textspar.training.learner import Learner
from textspar.training.loop import Plan, Trainer, seeded
from textspar.training.settings import Settings
from textspar.training.split import Split
from textspar.training.state import CHECKPOINT

# Small data gets smaller batches, and then more epochs, so that there are enough steps to learn in.
SMALL_DATA_ROWS = 2000
SMALL_DATA_BATCH = 16
FEWEST_STEPS = 120
MOST_EPOCHS = 30
# Classes are weighted by default when the largest is more than this many times the smallest.
IMBALANCE = 3


def run_training(
    split: Split, settings: Settings, folder: TrainedFolder, sources: dict[str, Any], *, progress: bool
) -> dict[str, Any]:
    """Returns what training.json holds. `sources` identifies the data."""
    learner = make_learner(split, settings)
    plan = make_plan(split, settings, learner)
    start = {"base": settings.base, "base_weights": learner.origin, "max_length": learner.tokenise.limit}
    identity = sources | start | vars(plan)
    folder.check(identity)
    with folder.opened(identity):
        if not folder.results():
            results = _train(Trainer(learner, split, plan, progress=progress), folder)
            folder.write(folder.record, folder.read(folder.record) | {"results": results})
        (folder.path / CHECKPOINT).unlink(missing_ok=True)
        return folder.versioned(folder.record)


def make_learner(split: Split, settings: Settings) -> Learner:
    with seeded(settings.seed):
        if (kind := settings.base.lower()) in NETWORKS:
            from textspar.training.baselines import SmallLearner

            return SmallLearner(kind, split.labels, settings.max_length, [row.input for row in split.training])
        path = Path(settings.base).expanduser()
        if not path.is_dir() and (path.exists() or path.is_absolute() or settings.base.startswith(".")):
            raise InputError(f"--base {settings.base} is not a folder. Give a Hugging Face name or folder.")
        from textspar.training.encoders import EncoderLearner

        return EncoderLearner(str(path) if path.is_dir() else settings.base, split.labels, settings.max_length)


def make_plan(split: Split, settings: Settings, learner: Learner) -> Plan:
    rows, sizes = len(split.training), Counter(row.label for row in split.training).values()
    batch_size = settings.batch_size or (SMALL_DATA_BATCH if rows < SMALL_DATA_ROWS else learner.batch_size)
    enough = min(math.ceil(FEWEST_STEPS / math.ceil(rows / batch_size)), MOST_EPOCHS)
    return Plan(
        epochs=settings.epochs or max(learner.epochs, enough),
        learning_rate=settings.learning_rate or learner.learning_rate,
        batch_size=batch_size,
        class_weights=max(sizes) > IMBALANCE * min(sizes) if settings.class_weights is None else settings.class_weights,
        seed=settings.seed,
    )


def _train(trainer: Trainer, folder: TrainedFolder) -> dict[str, Any]:
    start, split = time.monotonic(), trainer.split
    trainer.fit(folder)
    trainer.learner.save(folder.path)
    history, best = trainer.state.history, trainer.best_epoch()
    return {
        "labels": split.labels,
        "training_rows": len(split.training),
        "validation_rows": len(split.validation),
        "validation_accuracy": history[best].validation_accuracy,
        "balanced_accuracy": history[best].balanced_accuracy,
        "majority_accuracy": majority_share(split.validation),
        "best_epoch": best + 1,
        "history": [epoch._asdict() for epoch in history],
        "device": trainer.learner.device.type,
        "precision": "bfloat16" if trainer.bfloat16 else "float32",
        "seconds": round(time.monotonic() - start, 1),
        "warnings": [*split.warnings, *check_training(trainer)],
    }
