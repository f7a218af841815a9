"""The one training loop.

Another method of training is a subclass that overrides `examples`, `backward`, or both.
"""

import random
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from textspar.data.folders import Folder
from textspar.errors import RunError
from textspar.models.pretrained import has_fast_bfloat16
from textspar.progress import progress_bar
from textspar.training.batches import Batch, Example, bucketed, encode, pieces
from textspar.training.learner import Learner
from textspar.training.split import Split
from textspar.training.state import CHECKPOINT, Epoch, State, copy_weights, load_checkpoint, save_checkpoint

WARM_UP = 0.1
WEIGHT_DECAY = 0.01
NEW_HEAD_PACE = 10
LARGEST_GRADIENT = 1.0
# A new head can take this many steps to show anything on the validation rows.
STEPS_BEFORE_STOPPING = 60
CHECKPOINT_SECONDS = 20.0
# A large network is saved less often, so that saving takes at most this share of the time.
CHECKPOINT_SHARE = 0.03


@dataclass(frozen=True)
class Plan:
    epochs: int
    learning_rate: float
    batch_size: int
    class_weights: bool
    seed: int


@contextmanager
def seeded(*parts: object) -> Iterator[None]:
    """Torch's randomness depends on `parts` alone, and the caller's is left as it was."""
    with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
        torch.manual_seed(random.Random(repr(parts)).getrandbits(63))
        yield


def pace(done: float) -> float:
    """The share of the learning rate to use when this share of the training is done."""
    return min(done / WARM_UP, (1 - done) / (1 - WARM_UP))


class Trainer:
    """Each step's randomness comes from the seed and the step's number, so resuming changes nothing."""

    def __init__(self, learner: Learner, split: Split, plan: Plan, *, progress: bool) -> None:
        self.learner, self.split, self.plan, self.progress = learner, split, plan, progress
        self.network = learner.network
        self.encoded = encode(learner, split.training)
        self.bfloat16 = has_fast_bfloat16(learner.device)
        counts = torch.bincount(torch.tensor([row.label for row in split.training]))
        weights = counts.sum() / (len(counts) * counts) if plan.class_weights else torch.ones(len(counts))
        self.class_weights = weights.to(learner.device)
        self.optimiser = _optimiser(learner)
        self.state = State()
        self._next_checkpoint = time.monotonic() + CHECKPOINT_SECONDS

    def examples(self, epoch: int) -> Sequence[Example]:
        """What to train on in this epoch. Asked again when the epoch is resumed, and must then give the same."""
        return self.encoded

    def backward(self, batch: Batch, scale: float) -> tuple[Tensor, Tensor]:
        """Add the gradient of the batch's loss, times `scale`, to the network's. Returns that loss and the logits."""
        logits = self.logits(batch.inputs)
        loss = self.loss(logits, batch.labels)
        (loss * scale).backward()
        return loss, logits

    def logits(self, inputs: dict[str, Tensor]) -> Tensor:
        with torch.autocast(self.learner.device.type, torch.bfloat16, enabled=self.bfloat16):
            logits: Tensor = self.network(**inputs).logits
        return logits.float()

    def loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        """Summed over the rows."""
        return functional.cross_entropy(logits, labels, self.class_weights, reduction="sum")

    def fit(self, folder: Folder) -> None:
        """Train, from the folder's checkpoint if it has one, and leave the best epoch's weights in the network."""
        if folder.has(CHECKPOINT):
            self.state = load_checkpoint(folder, self.network, self.optimiser)
            self._say(f"Resuming in epoch {len(self.state.history) + 1}, after batch {self.state.batches}.")
        while len(self.state.history) < self.plan.epochs and not self._stalled():
            self._epoch(folder)
        self.network.load_state_dict(self.state.best)
        self.network.eval()

    def best_epoch(self) -> int:
        """Counting from 0: the most accurate on the validation rows, and of those the one with the least loss."""
        merits = [
            (epoch.balanced_accuracy if self.plan.class_weights else epoch.validation_accuracy, -epoch.validation_loss)
            for epoch in self.state.history
        ]
        return merits.index(max(merits))

    def _stalled(self) -> bool:
        """Neither accuracy nor loss has improved for a while. Many short epochs get more patience."""
        losses = [epoch.validation_loss for epoch in self.state.history]
        if len(losses) * len(self.encoded) < STEPS_BEFORE_STOPPING * self.plan.batch_size:
            return False
        waited = len(losses) - 1 - max(self.best_epoch(), losses.index(min(losses)))
        return waited >= min(max(2, self.plan.epochs // 3), 5)

    def _epoch(self, folder: Folder) -> None:
        state, plan = self.state, self.plan
        epoch = len(state.history)
        examples = self.examples(epoch)
        batches = bucketed(examples, plan.batch_size, random.Random(f"{plan.seed}/{epoch}"))
        title, done = f"epoch {epoch + 1}/{plan.epochs}", sum(map(len, batches[: state.batches]))
        self.network.train()
        with progress_bar(title, len(examples), done=done, show=self.progress) as bar:
            for batch in batches[state.batches :]:
                with seeded(plan.seed, epoch, state.batches), torch.enable_grad():
                    self._step(batch, (epoch + (state.batches + 0.5) / len(batches)) / plan.epochs)
                state.batches += 1
                bar.update(len(batch))
                self._checkpoint_if_due(folder)
        result = Epoch(state.loss / len(examples), state.correct / len(examples), *self._validate())
        self.state = State([*state.history, result], best=state.best)
        if self.best_epoch() == epoch:
            self.state.best = copy_weights(self.network)
        self._say(f"{title}: training loss {result.training_loss:.3f}, validation {result.validation_accuracy:.1%}")

    def _step(self, examples: Sequence[Example], done: float) -> None:
        for batch in pieces(self.learner, examples):
            loss, logits = self.backward(batch, 1 / len(examples))
            self.state.loss += loss.item()
            self.state.correct += int((logits.argmax(dim=1) == batch.labels).sum())
        if not torch.nn.utils.clip_grad_norm_(self.network.parameters(), LARGEST_GRADIENT).isfinite():
            raise _diverged()
        for group in self.optimiser.param_groups:
            group["lr"] = self.plan.learning_rate * group["pace"] * pace(done)
        self.optimiser.step()
        self.optimiser.zero_grad()

    def _validate(self) -> tuple[float, float, float]:
        """Through the model that `predict` would use, so that the figures are the ones a user gets."""
        inputs, labels = zip(*self.split.validation, strict=True)
        try:
            probabilities = np.array(self.learner.model().exact_scores(inputs))
        except ArithmeticError:
            raise _diverged() from None
        truth = np.array(labels)
        losses = -np.log(probabilities[np.arange(len(truth)), truth].clip(min=1e-300))
        right = probabilities.argmax(axis=1) == truth
        loss = np.average(losses, weights=self.class_weights.cpu().numpy()[truth])
        return float(loss), float(right.mean()), float(np.mean([right[truth == c].mean() for c in np.unique(truth)]))

    def _checkpoint_if_due(self, folder: Folder) -> None:
        if (start := time.monotonic()) >= self._next_checkpoint:
            save_checkpoint(folder, self.state, self.network, self.optimiser)
            self._next_checkpoint = start + max(CHECKPOINT_SECONDS, (time.monotonic() - start) / CHECKPOINT_SHARE)

    def _say(self, line: str) -> None:
        if self.progress:
            print(line, file=sys.stderr)


def _optimiser(learner: Learner) -> torch.optim.Optimizer:
    head = set(learner.new_head())
    groups: dict[tuple[int, float], list[Tensor]] = {}
    for weight in learner.network.parameters():
        kind = NEW_HEAD_PACE if weight in head else 1, WEIGHT_DECAY if weight.ndim > 1 else 0.0
        groups.setdefault(kind, []).append(weight)
    described = [{"params": weights, "pace": fast, "weight_decay": decay} for (fast, decay), weights in groups.items()]
    return torch.optim.AdamW(described, fused=True)


def _diverged() -> RunError:
    return RunError("Training diverged: its numbers are no longer finite. Lower --learning-rate, with another --out.")
