"""A result's edits as a reader wants them: whole words, in their context."""

from collections.abc import Iterator
from typing import NamedTuple

from textspar.auditing.results import Result
from textspar.reporting.characters import character_name, code_point, is_disguised
from textspar.text import Edit, Text, find_words

# How far from an edit to look for the ends of its word, so that a long text is not read again in full.
LONGEST_WORD = 40


class Change(NamedTuple):
    old: str
    new: str

    def old_characters(self) -> list[tuple[str, bool]]:
        return _marked(self.old, self.old)

    def new_characters(self) -> list[tuple[str, bool]]:
        """The new words in stretches, each with whether it is one disguised character."""
        return _marked(self.new, self.old)

    def spelt_out(self) -> tuple[str, str]:
        """Old and new for plain text, where a disguised character can only be shown by its number."""
        old, new = (
            "".join(f"<{code_point(part)}>" if disguised else part for part, disguised in side)
            for side in (self.old_characters(), self.new_characters())
        )
        return old, new


class Skipped(NamedTuple):
    """Unedited text far from any edit."""

    string: str


Piece = str | Change | Skipped


def changes_of(result: Result) -> list[Change]:
    text = result.original
    return [change for name in text.names for _, change in _changes_in(text, name, result)]


def disguises(changes: list[Change]) -> list[str]:
    """The names of the invisible and look-alike characters that the changes bring in."""
    found = (part for change in changes for part, disguised in change.new_characters() if disguised)
    return [character_name(character) for character in dict.fromkeys(found)]


def excerpts(result: Result, context: int) -> dict[str, list[Piece]]:
    """Each field in pieces, skipping what lies well over `context` characters from an edit."""
    text = result.original
    fields: dict[str, list[Piece]] = {}
    for name, field in zip(text.names, text.fields, strict=True):
        pieces: list[Piece] = []
        done = 0
        for start, change in _changes_in(text, name, result):
            pieces += [*_shortened(field[done:start], context if pieces else 0, context), change]
            done = start + len(change.old)
        fields[name] = [*pieces, *_shortened(field[done:], context if pieces else 2 * context, 0)]
    return fields


def _changes_in(text: Text, name: str, result: Result) -> Iterator[tuple[int, Change]]:
    """Edits inside one word make one change."""
    field = text.field(name)
    groups: list[tuple[int, int, list[Edit]]] = []
    for edit in sorted(edit for edit in result.edits if edit.field == name):
        start, end = _whole_words(field, edit)
        edits = [edit]
        while groups and start < groups[-1][1]:
            earlier_start, earlier_end, earlier = groups.pop()
            start, end, edits = min(start, earlier_start), max(end, earlier_end), earlier + edits
        groups.append((start, end, edits))
    for start, end, edits in groups:
        words = Text((field[start:end],), (name,))
        changed = words.apply(Edit(name, edit.start - start, edit.end - start, edit.new) for edit in edits)
        yield start, Change(words.fields[0], changed.fields[0])


def _whole_words(field: str, edit: Edit) -> tuple[int, int]:
    low, high = max(edit.start - LONGEST_WORD, 0), edit.end + LONGEST_WORD
    low = max(low, field.rfind(" ", low, edit.start))
    space = field.find(" ", edit.end, high)
    # Letters added at the edge of a word join it; a word added beside it does not.
    reach = edit.start == edit.end and " " not in edit.new
    start, end = edit.start, edit.end
    for word_start, word_end in find_words(field[low : high if space < 0 else space]):
        if low + word_start < edit.end + reach and low + word_end > edit.start - reach:
            start, end = min(start, low + word_start), max(end, low + word_end)
    return start, end


def _shortened(string: str, head: int, tail: int) -> list[Piece]:
    """Keep about `head` characters at the start and `tail` at the end, cutting at spaces if there are any."""
    if len(string) <= 2 * (head + tail):
        return [string] if string else []
    start, end = head, len(string) - tail
    if head:
        start = string.find(" ", start, start + head // 3) + 1 or start
    if tail and (space := string.rfind(" ", end - tail // 3, end)) >= 0:
        end = space
    return [piece for piece in (string[:start], Skipped(string[start:end]), string[end:]) if piece]


def _marked(string: str, old: str) -> list[tuple[str, bool]]:
    if (string + old).isascii() and string.isprintable():
        return [(string, False)]
    parts: list[tuple[str, bool]] = []
    for character in string:
        disguised = is_disguised(character, old)
        if disguised or not parts or parts[-1][1]:
            parts.append((character, disguised))
        else:
            parts[-1] = (parts[-1][0] + character, False)
    return parts
