"""Build the dictionary (words and frequencies) and the inflection table. Run after build_wordnet.py.

Needs Debian's wamerican, and wordfreq and lemminflect from PyPI.
"""

from collections import defaultdict
from pathlib import Path

import lemminflect
from build_wordnet import SINGLE_WORD, read_senses
from wordfreq import zipf_frequency

from textspar.lexicon.stopwords import STOPWORDS
from textspar.lexicon.storage import write_table

SPELLING_LIST = Path("/usr/share/dict/american-english")
FORMS = {
    "NOUN": ("NNS",),
    "VERB": ("VBD", "VBN", "VBG", "VBZ"),
    "ADJ": ("JJR", "JJS"),
    "ADV": ("RBR", "RBS"),
}
COMMON_ZIPF = 2.5
# lemminflect gives "could" as the past of "can", but as a synonym of "dismiss" it would be "canned".
MODALS = {"can", "may", "must", "ought", "shall", "will"}


def spelling_list() -> list[str]:
    return [word for word in SPELLING_LIST.read_text(encoding="utf-8").split() if not word.endswith("'s")]


def best_spelling(lemma: str, spellings: tuple[str, ...], form: str) -> str:
    """lemminflect lists the uncountable use of a noun as a plural, often first: "go", then "goes"."""
    if form == "NNS":
        for spelling in spellings:
            if spelling != lemma and zipf_frequency(spelling, "en") >= COMMON_ZIPF:
                return spelling
    return spellings[0]


def inflections(lemmas: set[str]) -> dict[str, dict[str, str]]:
    table: dict[str, dict[str, str]] = defaultdict(dict)
    for lemma in lemmas:
        for pos, forms in FORMS.items():
            if lemminflect.getAllInflections(lemma, pos) and not (pos == "VERB" and lemma in MODALS):
                for form in forms:
                    if spellings := lemminflect.getInflection(lemma, form, inflect_oov=False):
                        table[form][lemma] = best_spelling(lemma, spellings, form)
    table["VBP"]["be"] = "are"
    return table


def main() -> None:
    words = {word.lower() for word in spelling_list()} | set(read_senses())
    forms = inflections(words)
    write_table("inflections", forms)
    words.update(form for table in forms.values() for form in table.values())
    words.update(word for word in STOPWORDS if "'" in word)
    by_frequency = defaultdict(list)
    for word in sorted(filter(SINGLE_WORD.fullmatch, words)):
        # wordfreq splits at hyphens, and would make "all-or-nothing" about as common as "nothing".
        frequency = 0.0 if "-" in word else zipf_frequency(word, "en")
        by_frequency[f"{frequency:.2f}"].append(word)
    write_table("dictionary", {frequency: " ".join(found) for frequency, found in by_frequency.items()})


if __name__ == "__main__":
    main()
