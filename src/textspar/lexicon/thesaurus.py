"""Words that can stand in for a word in its usual sense. The tables are model-written."""

from functools import cache

from textspar.lexicon.storage import TABLES


def substitutes(lemma: str, pos: str) -> dict[str, bool]:
    """Base forms for a base form, likeliest first, and whether each suits most of its uses.

    The relation is neither symmetric nor transitive.
    """
    safe, _, risky = _table(pos).get(lemma, "").partition("|")
    return dict.fromkeys(safe.split(), True) | dict.fromkeys(risky.split(), False)


@cache
def _table(pos: str) -> dict[str, str]:
    _, *lines = (TABLES / f"thesaurus-{pos}.txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split(":") for line in lines)
