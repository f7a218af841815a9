"""Parts of speech for a text's words, found once."""

from itertools import zip_longest
from weakref import WeakKeyDictionary

from textspar.lexicon.grammar import Tag, tag
from textspar.lexicon.thesaurus import substitutes
from textspar.text import Text, tokens_of

_tags: WeakKeyDictionary[Text, list[Tag]] = WeakKeyDictionary()


def tags_of(text: Text) -> list[Tag]:
    """One tag for each of `text.words`, read with the punctuation around it."""
    if text in _tags:
        return _tags[text]
    by_start = {}
    for name, field in zip(text.names, text.fields, strict=True):
        tokens = tokens_of(field)
        tags = tag([token for _, token in tokens])
        for (start, token), found, following in zip_longest(tokens, tags, tags[1:]):
            by_start[name, start] = _as_adjective(token.lower(), found, following) or found
    return _tags.setdefault(text, [by_start[word.field, word.start] for word in text.words])


def _as_adjective(word: str, found: Tag, following: Tag | None) -> Tag | None:
    """The tagger reads "the film was boring" as a verb. With no object or agent, it is the adjective."""
    acts = following and (following.form in ("DT", "PRP", "PRP$", "RP", "NNP") or following.lemma == "by")
    return Tag("adj", "JJ", word) if found.form in ("VBG", "VBN") and not acts and substitutes(word, "adj") else None
