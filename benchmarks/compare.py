"""textspar beside TextAttack on the SST-2 model, in one run. Prints the tables of docs/benchmarks.md.

    python benchmarks/compare.py DATA_FOLDER PEER_FOLDER --out FOLDER

DATA_FOLDER holds sst2/ and imdb/, each with train, dev and test.jsonl.gz (`text` and `label`; for sst2 also
`tokenized`). PEER_FOLDER is made by setup_peer.sh. Each measurement is saved in --out and not repeated, so
start with an empty folder, on an otherwise idle machine.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import fmean, median

from rapidfuzz.distance import Levenshtein

from textspar import Text, load_model
from textspar.attacks.recipes import THREATS
from textspar.auditing.summary import interval
from textspar.data import read_data

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
HERE = Path(__file__).parent
# TextAttack takes minutes for a review of average length.
SHORT_REVIEW_WORDS = 130


class Bench:
    def __init__(self, options):
        self.options = options
        options.out.mkdir(parents=True, exist_ok=True)

    def rows(self, name, count, column="text", split=None, most_words=None):
        path = self.options.data / name / f"{split or self.options.split}.jsonl.gz"
        data = read_data(path, text_column=column)
        if most_words:
            data.rows[:] = [row for row in data.rows if len(row.fields[0].split()) <= most_words]
        count = max(2, round(count * self.options.scale))
        return [(row.fields[0], int(row.label == "positive")) for row in data.sample(count, seed=0).rows]

    def peer(self, name, recipe, rows):
        return self._measure(f"peer-{name}", self.options.peer / "bin/python", "peer.py", recipe=recipe, rows=rows)

    def ours(self, name, rows, **settings):
        return self._measure(name, sys.executable, "ours.py", rows=rows, **settings)

    def _measure(self, name, python, script, **job):
        path = self.options.out / f"{name}.json"
        if not path.exists():
            print(f"measuring {name}", file=sys.stderr)
            process = subprocess.Popen([python, HERE / script, path], stdin=subprocess.PIPE, stdout=sys.stderr)
            with process.stdin:
                process.stdin.write(json.dumps({"model": MODEL, **job}).encode())
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                sys.exit(f"{name} failed")
            path.write_text(json.dumps(json.loads(path.read_text()) | {"megabytes": usage.ru_maxrss / 1024}))
        return json.loads(path.read_text()) | {"count": len(job["rows"])}


def table(title, runs):
    """`runs` has a name, its figures, and the run whose speed it is compared with."""
    print(f"\n### {title}\n")
    print("| Attack | Success (95% interval) | Queries | Words changed | Characters changed | Rows a second | Speed |")
    print("|---|---|---|---|---|---|---|")
    for name, run, beside in runs:
        rows = run["rows"]
        broken = [row for row in rows if row["adversarial"]]
        low, high = interval(len(broken), len(rows))
        cells = [
            name,
            f"{len(broken) / len(rows):.1%} ({low * 100:.0f} to {high * 100:.0f})",
            f"{fmean(row['queries'] for row in rows):.1f}",
            f"{fmean([row['words_changed'] for row in broken] or [0]):.1%}",
            f"{fmean([Levenshtein.distance(row['text'], row['adversarial']) for row in broken] or [0]):.1f}",
            f"{run['count'] / run['seconds']:.3g}",
            f"{beside['seconds'] / run['seconds']:.1f}x" if beside else "",
        ]
        print(f"| {' | '.join(cells)} |")


def fewest_pwws_queries(rows):
    """PWWS asks about every substitute and every word's saliency before its first swap."""
    model, counts = load_model(MODEL), []
    for text in (Text((row["text"],)) for row in rows):
        options = THREATS["pwws"].options(text, model.visible(text.input), random.Random(0))
        counts.append(1 + len(options) + sum(map(len, options.values())))
    return fmean(counts)


def plot(runs, path):
    from matplotlib import pyplot, ticker

    figure, axes = pyplot.subplots(figsize=(7, 3.8), layout="constrained")
    budgets = range(1, 501)
    for name, run in runs.items():
        # PWWS and TextAttack give their example at the end; guided has one from its first success on.
        costs = [row["first_success" if "PWWS" not in name else "queries"] for row in run["rows"] if row["adversarial"]]
        axes.step(budgets, [sum(c <= b for c in costs) / len(run["rows"]) for b in budgets], where="post", label=name)
    axes.set(xscale="log", xlim=(1, 500), ylim=(0, 1), xlabel="Distinct queries a row", ylabel="Rows broken")
    axes.xaxis.set_major_formatter(ticker.ScalarFormatter())
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(path, dpi=110)


def help_seconds():
    def once():
        started = time.perf_counter()
        subprocess.run([Path(sys.executable).with_name("textspar"), "--help"], check=True, capture_output=True)
        return time.perf_counter() - started

    return median(once() for _ in range(9))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("peer", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--split", default="test", help="use dev while tuning")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every count of rows")
    bench = Bench(parser.parse_args())

    rows = bench.rows("sst2", 200, "tokenized")
    peer_pwws, peer_bugs = (bench.peer(recipe, recipe, rows) for recipe in ("pwws", "deepwordbug"))
    pwws, bugs, fooler = (bench.ours(name, rows, attack=name) for name in ("pwws", "deepwordbug", "textfooler"))
    guided = bench.ours("guided", rows, attack="guided", threat="pwws", budget=120)
    hard = bench.ours("hard-label", rows, attack="hard-label", threat="pwws", budget=100, labels_only=True)
    typos = bench.ours("guided-typos", rows, attack="guided", threat="typos")
    table(
        f"SST-2, {len(rows)} rows ({len(pwws['rows'])} classified correctly)",
        [
            ("TextAttack PWWS", peer_pwws, None),
            ("`pwws`", pwws, peer_pwws),
            ("`guided --threat pwws --budget 120`", guided, peer_pwws),
            ("`hard-label --threat pwws --budget 100`", hard, None),
            ("TextAttack DeepWordBug", peer_bugs, None),
            ("`deepwordbug`", bugs, peer_bugs),
            ("`guided --threat typos`", typos, peer_bugs),
            ("`textfooler`", fooler, None),
        ],
    )
    curves = {"guided": guided, "hard-label (labels only)": hard, "textspar PWWS": pwws, "TextAttack PWWS": peer_pwws}
    plot(curves, bench.options.out / "success-against-queries.png")

    default = bench.ours("default", bench.rows("sst2", 200))
    summary = default["summary"]
    parts = [
        (f"`{name}`", default | {"rows": found, "seconds": summary["attacks"][name]["seconds"]}, None)
        for name, found in default["by_attack"].items()
    ]
    table("The default audit, on the same rows as they were written", parts)
    print(f"\nClean accuracy {summary['clean_accuracy']:.1%}, worst case {summary['robust_accuracy']:.1%}.")
    print(f"{default['seconds']:.0f} s; TextAttack's PWWS on a quarter of the rows: {peer_pwws['seconds'] / 4:.0f} s.")

    short = bench.rows("imdb", 4, most_words=SHORT_REVIEW_WORDS)
    runs = []
    for recipe, title in (("pwws", "PWWS"), ("deepwordbug", "DeepWordBug")):
        peer = bench.peer(f"imdb-{recipe}", recipe, short)
        runs += [
            (f"TextAttack {title}", peer, None),
            (f"`{recipe}`", bench.ours(f"imdb-{recipe}", short, attack=recipe), peer),
        ]
    cheap = {"attack": "guided", "threat": "pwws", "budget": 400}
    runs.insert(2, ("`guided --threat pwws --budget 400`", bench.ours("imdb-short-guided", short, **cheap), runs[0][1]))
    table(f"IMDb, {len(short)} reviews of at most {SHORT_REVIEW_WORDS} words", runs)
    reviews = bench.ours("imdb-guided", bench.rows("imdb", 50), **cheap)
    table(f"IMDb, {reviews['count']} reviews of any length", [("`guided --threat pwws --budget 400`", reviews, None)])
    print(f"\nPWWS needs at least {fewest_pwws_queries(reviews['rows']):.0f} queries a row on these.")

    print("\n### Cost\n\n| Run | Rows | Time inside the model | Peak memory |\n|---|---|---|---|")
    fewer = {name: bench.ours(f"{name}-tenth", rows[::10], attack=name) for name in ("pwws", "deepwordbug")}
    for name, run in (
        ("`pwws`", fewer["pwws"]),
        ("`pwws`", pwws),
        ("`deepwordbug`", fewer["deepwordbug"]),
        ("`deepwordbug`", bugs),
        ("default", default),
    ):
        attacks = run["summary"]["attacks"].values()
        share = sum(attack["model_seconds"] for attack in attacks) / sum(attack["seconds"] for attack in attacks)
        print(f"| {name} | {run['count']} | {share:.0%} | {run['megabytes']:.0f} MB |")
    print(f"\n`textspar --help` takes {help_seconds():.2f} s.")


if __name__ == "__main__":
    main()
