"""Immutable texts, their words, and span edits anchored to the original."""

from textspar.text.text import Edit, Edits, Input, Text, Word, fields_of, join_fields
from textspar.text.words import find_words, main_script, match_case, tokens_of

__all__ = [
    "Edit",
    "Edits",
    "Input",
    "Text",
    "Word",
    "fields_of",
    "find_words",
    "join_fields",
    "main_script",
    "match_case",
    "tokens_of",
]
