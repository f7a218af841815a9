"""Running a signal and its classifier over texts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from textspar.detection.classifiers import Classifier
from textspar.detection.signals.base import Reading, Signal, State
from textspar.engine import Engine, Score, Search
from textspar.progress import progress_bar
from textspar.text import Text

# The log-odds given to a text that is attacked beyond doubt.
CERTAIN = 20.0
TEXTS_AT_ONCE = 512


@dataclass(frozen=True)
class Finding:
    reading: Reading
    #: Distinct texts that the model under test was asked about.
    queries: int


def read_texts(
    signal: Signal, texts: Sequence[Text], sources: Iterable[Text] = (), *, title: str = "", progress: bool = False
) -> Iterator[Finding | Exception]:
    """In order. `sources` are the texts' originals, if the signal learned from those."""
    engine, origins = Engine(signal.model), iter(sources)
    remaining = iter(texts)
    with progress_bar(title, len(texts), show=progress) as bar:
        while some := list(islice(remaining, TEXTS_AT_ONCE)):
            # Copies, so that what is worked out about a text's words goes when it has been read.
            searches = (_counted(signal.read(Text(t.fields, t.names), next(origins, None))) for t in some)
            found = {}
            for index, finding in engine.run(enumerate(searches)):
                found[index] = finding
                bar.update()
            yield from (found[index] for index in range(len(some)))


def score_of(reading: Reading, classifier: Classifier | None, state: State) -> float:
    if reading.certain:
        return CERTAIN
    features = np.array([reading.features], np.float64)
    return float(classifier.log_odds(state, features)[0] if classifier else features[0, 0])


def _counted(search: Search[Reading]) -> Search[Finding]:
    asked: set[int] = set()
    try:
        request = next(search)
        while True:
            if isinstance(request, Score):
                asked.update(map(hash, request.inputs))
            request = search.send((yield request))
    except StopIteration as stop:
        return Finding(stop.value, len(asked))
