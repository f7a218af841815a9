"""Runs a pool of searches, merging their requests."""

import time
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from textspar.engine.requests import Consult, Request, Score, Search, key_of
from textspar.errors import InputError
from textspar.models import Model
from textspar.text import Input, fields_of

K = TypeVar("K")
T = TypeVar("T")

# The pool is large enough that searches asking one question at a time fill a batch, and it stops
# growing when a round is a second or two of work, so that rows finish, and are saved, steadily.
POOL_SEARCHES = 128
POOL_CHARACTERS = 60_000
CACHE_ENTRIES = 20_000


@dataclass
class _Waiting(Generic[K, T]):
    name: K
    search: Search[T]
    request: Request
    #: The name of the model's method that answers it, or the helper.
    source: Hashable
    characters: int


class Engine:
    def __init__(self, model: Model, *, pool: int = POOL_SEARCHES) -> None:
        self.model = model
        self.pool = pool
        #: Time spent inside the model under test.
        self.model_seconds = 0.0
        self._cache: OrderedDict[tuple[Hashable, bytes], Any] = OrderedDict()

    def run(self, searches: Iterable[tuple[K, Search[T]]]) -> Iterator[tuple[K, T | Exception]]:
        """Yield each search's name and result as it finishes, or the exception that ended it.

        A failure of the model is raised inside the searches that asked about that text, and no others.
        An `InputError` is the user's to fix and ends the whole run.
        """
        queue = iter(searches)
        waiting: list[_Waiting[K, T]] = []
        while True:
            load = sum(item.characters for item in waiting)
            while len(waiting) < self.pool and load < POOL_CHARACTERS and (new := next(queue, None)):
                before = len(waiting)
                yield from self._advance(*new, None, waiting)
                load += sum(item.characters for item in waiting[before:])
            if not waiting:
                return
            # A round serves the one model that most searches wait for. The others' batches fill meanwhile.
            source = Counter(item.source for item in waiting).most_common(1)[0][0]
            served = [item for item in waiting if item.source == source]
            waiting = [item for item in waiting if item.source != source]
            for item, answer in zip(served, self._answer(source, [item.request for item in served]), strict=True):
                yield from self._advance(item.name, item.search, answer, waiting)

    def _advance(
        self, name: K, search: Search[T], answer: Any, waiting: list[_Waiting[K, T]]
    ) -> Iterator[tuple[K, T | Exception]]:
        try:
            request = search.throw(answer) if isinstance(answer, Exception) else search.send(answer)
        except StopIteration as stop:
            yield name, stop.value
        except InputError:
            raise
        except Exception as error:
            yield name, error
        else:
            waiting.append(_Waiting(name, search, request, self._source(request), _characters(request)))

    def _answer(self, source: Hashable, requests: list[Request]) -> list[list[Any] | Exception]:
        wanted: dict[bytes, Input] = {}
        plans = []
        for request in requests:
            budget = request.budget if isinstance(request, Score) else None
            # A search always gets the answer it had before, even from a model that answers at random.
            own = budget.answers if budget and source == "scores" else {}
            keys = []
            for value in request.inputs:
                key = key_of(value)
                if budget and not budget.charge(key):
                    break
                keys.append(key)
                if key not in own:
                    wanted[key] = value
            plans.append((keys, own))

        found = self._look_up(source, wanted)
        replies: list[list[Any] | Exception] = []
        for keys, own in plans:
            answers = [own[key] if key in own else found[key] for key in keys]
            failure = next((answer for answer in answers if isinstance(answer, Exception)), None)
            if failure is None:
                own.update(zip(keys, answers, strict=True))
            replies.append(answers if failure is None else failure)
        return replies

    def _source(self, request: Request) -> Hashable:
        if isinstance(request, Consult):
            return request.helper
        return "exact_scores" if request.exact and self.model.tolerance else "scores"

    def _look_up(self, source: Any, inputs: dict[bytes, Input]) -> dict[bytes, Any]:
        under_test = isinstance(source, str)
        found = {key: self._cache[source, key] for key in inputs if (source, key) in self._cache}
        if missing := [key for key in inputs if key not in found]:
            function = getattr(self.model, source) if under_test else source()
            started = time.perf_counter()
            found.update(zip(missing, _isolated(function, [inputs[key] for key in missing]), strict=True))
            if under_test:
                self.model_seconds += time.perf_counter() - started
        if not (under_test and self.model.random):
            for key, answer in found.items():
                if not isinstance(answer, Exception):
                    self._cache[source, key] = answer
                    self._cache.move_to_end((source, key))
            while len(self._cache) > CACHE_ENTRIES:
                self._cache.popitem(last=False)
        return found


def _isolated(function: Callable[[list[Input]], Sequence[Any]], inputs: list[Input]) -> list[Any]:
    """Each input's answer or exception. Halving a failed batch finds the culprits, and frees memory."""
    try:
        return list(function(inputs))
    except InputError:
        raise
    except Exception as error:
        if len(inputs) == 1:
            return [error.with_traceback(None)]
    middle = len(inputs) // 2
    return _isolated(function, inputs[:middle]) + _isolated(function, inputs[middle:])


def _characters(request: Request) -> int:
    return sum(len(field) for value in request.inputs for field in fields_of(value))
