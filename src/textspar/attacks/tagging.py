"""Parts of speech for a text's words, found once."""

from weakref import WeakKeyDictionary

from textspar.lexicon.grammar import Tag, tag
from textspar.text import Text, tokens_of

_tags: WeakKeyDictionary[Text, list[Tag]] = WeakKeyDictionary()


def tags_of(text: Text) -> list[Tag]:
    """One tag for each of `text.words`, read with the punctuation around it."""
    if text in _tags:
        return _tags[text]
    by_start = {}
    for name, field in zip(text.names, text.fields, strict=True):
        tokens = tokens_of(field)
        for (start, _), found in zip(tokens, tag([token for _, token in tokens]), strict=True):
            by_start[name, start] = found
    return _tags.setdefault(text, [by_start[word.field, word.start] for word in text.words])
