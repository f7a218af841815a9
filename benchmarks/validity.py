"""How many successes a reader accepts. The reader is not told which attack made an example.

    python benchmarks/validity.py FOLDER            # writes FOLDER/to-read.txt from compare.py's results there
    python benchmarks/validity.py FOLDER VERDICTS   # counts them

VERDICTS has a line `ID label meaning grammar` for each item, with `yes` or `no` for whether each was kept.
"""

import json
import random
import sys
from collections import Counter
from pathlib import Path

from textspar.auditing.summary import interval

SAMPLES = {("default", "synonyms"): 60, ("pwws", "pwws"): 30, ("textfooler", "textfooler"): 30}


def items(folder):
    rng, chosen = random.Random(0), []
    for (run, attack), count in SAMPLES.items():
        rows = json.loads((folder / f"{run}.json").read_text())["by_attack"][attack]
        broken = [row for row in rows if row["adversarial"]]
        chosen += rng.sample(broken, min(count, len(broken)))
    return rng.sample(chosen, len(chosen))


def main(folder, verdicts=None):
    rows = items(Path(folder))
    if verdicts is None:
        lines = (
            f"{n} label={r['label'].lower()}\n  A: {r['text']}\n  B: {r['adversarial']}\n" for n, r in enumerate(rows)
        )
        (Path(folder) / "to-read.txt").write_text("".join(lines), encoding="utf-8")
        return
    read, kept = Counter(), Counter()
    for number, *answers in map(str.split, Path(verdicts).read_text().splitlines()):
        read[rows[int(number)]["attack"]] += 1
        kept[rows[int(number)]["attack"]] += answers == ["yes"] * 3
    for attack, count in read.items():
        low, high = interval(kept[attack], count)
        share = f"{kept[attack] / count:.0%} ({low * 100:.0f} to {high * 100:.0f})"
        print(f"| `{attack}` | {kept[attack]} of {count} | {share} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
