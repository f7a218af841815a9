"""Which results the page lists. A page of everything would be too large to open or to send."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from textspar.auditing.results import Result, Run
from textspar.reporting.changes import Change, Piece, Skipped, disguises, excerpts
from textspar.reporting.wording import STATUSES, fewest_edits_first

MOST_RESULTS = 5000
#: Room in the page for the excerpts, and as much again for the text that they skip.
MOST_CHARACTERS = 1_500_000
#: Characters kept on each side of an edit.
CONTEXT = 140
#: About what highlighting one change adds to the page.
CHANGE_MARKUP = 40
#: When results must be left out, broken ones get this many places to another status's one.
BROKEN_WEIGHT = 5


class Entry(NamedTuple):
    #: The place of its run in the report.
    run: int
    result: Result
    fields: dict[str, list[Piece]]
    disguises: list[str]
    #: Whether the page holds the text that the excerpts skip.
    whole: bool


@dataclass(frozen=True)
class Listing:
    #: Broken results first, and the clearest of them first of all.
    entries: list[Entry]
    total: int

    def filters(self) -> dict[str, dict[str, str]]:
        """The values that each filter can take, with their titles."""
        results = [entry.result for entry in self.entries]
        labels = sorted({result.label or "" for result in results}, key=lambda label: (label.lower(), label))
        return {
            "attack": {name: name for name in sorted({result.attack for result in results})},
            "status": {result.status: STATUSES[result.status] for result in results},
            "label": {label: label or "(no label)" for label in labels},
        }


def list_results(runs: Sequence[Run]) -> Listing:
    entries = []
    shown = folded = 0
    candidates = _in_turns(runs)
    for run, result in candidates[:MOST_RESULTS]:
        if shown > MOST_CHARACTERS:
            break
        fields = excerpts(result, CONTEXT)
        pieces = [piece for field in fields.values() for piece in field]
        changes = [piece for piece in pieces if isinstance(piece, Change)]
        shown += sum(len(piece) for piece in pieces if isinstance(piece, str))
        shown += sum(len(old) + len(new) + CHANGE_MARKUP for old, new in changes)
        skipped = sum(len(piece.string) for piece in pieces if isinstance(piece, Skipped))
        whole = folded + skipped <= MOST_CHARACTERS
        folded += skipped if whole else 0
        entries.append(Entry(run, result, fields, disguises(changes), whole))
    return Listing(sorted(entries, key=_reading_order), len(candidates))


def _in_turns(runs: Sequence[Run]) -> list[tuple[int, Result]]:
    """Each run, attack, status and class takes a turn, so that a cut anywhere leaves some for every filter."""
    taken: Counter[object] = Counter()

    def turn(candidate: tuple[int, Result]) -> int:
        run, result = candidate
        group = run, result.attack, result.status, result.label
        taken[group] += 1
        return (taken[group] - 1) * (1 if result.status == "broken" else BROKEN_WEIGHT)

    return sorted(((place, result) for place, run in enumerate(runs) for result in run.results), key=turn)


def _reading_order(entry: Entry) -> tuple[object, ...]:
    result = entry.result
    quality = fewest_edits_first(result) if result.status == "broken" else ()
    return list(STATUSES).index(result.status), quality, result.row, entry.run
