"""Every detector on four data sets. Prints the detection tables of docs/benchmarks.md.

    python benchmarks/detection.py DATA_FOLDER MODELS_FOLDER --out FOLDER [--only NAME ...]

MODELS_FOLDER holds the trained ag_news, imdb and yelp models; docs/benchmarks.md has their commands. Detectors
are fitted on each dev split, which no model was trained on, and measured on rows of its test split. Finished
steps are kept in --out. With --only, it does just those data sets' steps, so that processes can share the work.
"""

import argparse
import json
import time
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import textspar
from textspar.auditing.results import Result
from textspar.auditing.summary import interval
from textspar.data import read_data
from textspar.detection.detector import DetectorFolder
from textspar.detection.evaluation import evaluate
from textspar.detection.examples import attack_rows, split_examples
from textspar.detection.fitting import fit
from textspar.detection.guarded import Guarded
from textspar.detection.methods import METHODS
from textspar.detection.signals.base import Reading
from textspar.detection.signals.discriminator import Discriminator
from textspar.detection.signals.reactions import ShapSignature
from textspar.reporting.detection import EvaluationPage

SST2_MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
# Enough test rows for 300 successes.
TEST_ROWS = {"ag_news": 560, "imdb": 380, "sst2": 420, "yelp": 390}
# Sized for two cores. The rows attacked for a fit, and those of the two harder tests.
FIT_ROWS = {"ag_news": 360, "imdb": 280, "sst2": 500, "yelp": 360}
HARDER_ROWS = {"ag_news": 150, "imdb": 100, "sst2": 420, "yelp": 150}
ADAPTIVE_ROWS = 40
TESTS = {
    "boundary": {"threat": "pwws"},
    "confident": {"threat": "pwws", "min_confidence": 0.9},
    "left out": {"threat": "textfooler"},
}
MOVES = [("imdb", "sst2"), ("sst2", "imdb"), ("yelp", "imdb"), ("yelp", "sst2")]
SHAP = [name for name in METHODS if name.startswith("shap")]


class RememberedSignatures(ShapSignature):
    """Three classifiers share one signature, which is the costly part."""

    def __init__(self, model, path):
        super().__init__(model)
        self.path = path
        self.known = dict(map(json.loads, path.read_text().splitlines())) if path.exists() else {}

    def read(self, text, learned_from=None):
        if text.input not in self.known:
            self.known[text.input] = [float(value) for value in (yield from super().read(text)).features]
            with self.path.open("a") as file:
                file.write(json.dumps([text.input, self.known[text.input]]) + "\n")
        return Reading(self.known[text.input])


class Task:
    def __init__(self, name, options):
        self.name, self.options, self.out = name, options, options.out / name
        self.out.mkdir(parents=True, exist_ok=True)

    def data(self, split):
        return read_data(self.options.data / self.name / f"{split}.jsonl.gz", text_column="text")

    def kept(self, name, compute):
        path = self.out / f"{name}.json"
        if not path.exists():
            path.write_text(json.dumps(compute()))
        return json.loads(path.read_text())

    @cached_property
    def model(self):
        return textspar.load_model(SST2_MODEL if self.name == "sst2" else self.options.models / self.name)

    @cached_property
    def signatures(self):
        return RememberedSignatures(self.model, self.out / "signatures.jsonl")

    @cached_property
    def examples(self):
        def made():
            results = attack_rows(self.model, self.data("dev"), FIT_ROWS[self.name], 0, progress=True)
            return [result.as_json() for result in results]

        return [Result.from_json(record) for record in self.kept("examples", made)]

    def run(self, test):
        folder = self.out / test
        if (folder / "summary.json").exists():
            return textspar.open_run(folder)
        rows = (TEST_ROWS if test == "boundary" else HARDER_ROWS)[self.name]
        options = {"attack": "guided", "budget": 120, "limit": rows, "out": folder} | TESTS[test]
        return textspar.audit(self.model, self.data("test"), **options)

    def detector(self, name):
        folder, method = DetectorFolder(self.out / name), METHODS[name]
        if not folder.has("arrays.safetensors"):
            clean, examples = [textspar.Text(row.fields) for row in self.data("dev").rows], self.examples
            if name != "combined":
                # As in their papers, the published methods learn from the kind of attack that they are tested on.
                examples = [result for result in examples if result.attack.endswith("pwws")]
                clean = [result.original for result in examples] if method.classifier else clean
            method = replace(method, signal=lambda *_: self.signatures) if name in SHAP else method
            if name == "disp":
                # It is the discriminator that `combined` has already trained on these texts.
                learned = Discriminator(self.model, self.detector("combined").signal.state)
                learned.learn = lambda *_: None
                method, examples = replace(method, signal=lambda *_: learned), self.examples
            fitted = fit(method, self.model, split_examples(clean, examples, 0), 0.05, 0, progress=True)
            with folder.opened({"method": name}):
                folder.save(fitted, None)
        return folder.load(self.model)

    def figures(self, name, source=None):
        """Of the detector fitted here, or moved here unchanged from `source`."""

        def compute():
            detector = (source or self).detector(name)
            signal = self.signatures if name in SHAP else METHODS[name].signal(self.model, detector.signal.state)
            tests = TESTS if name == "combined" and not source else ["boundary"]
            found = evaluate(replace(detector, signal=signal), {test: self.run(test) for test in tests}, progress=True)
            EvaluationPage(found).save(self.out / f"{title}.html")
            return found | {"attacks": dict(zip(tests, found["attacks"].values(), strict=False))}

        title = f"{name} from {source.name}" if source else f"{name} here"
        return self.kept(title, compute)

    def adaptive(self):
        def compute():
            options = {"attack": "guided", "threat": "pwws", "budget": 120, "limit": ADAPTIVE_ROWS}
            models = {"bare": self.model, "guarded": Guarded(self.detector("combined"))}
            return {name: textspar.audit(model, self.data("test"), **options).summary for name, model in models.items()}

        return self.kept("adaptive", compute)

    def cost(self, rows):
        """The default detector's time over that of one batched forward pass, on texts that neither has seen."""
        detector, texts = self.detector("combined"), [textspar.Text(row.fields) for row in rows]
        list(detector.judge(texts[:5]))
        started = time.perf_counter()
        self.model.scores([text.input for text in texts[5:]])
        plain = time.perf_counter()
        verdicts = list(detector.judge(texts[5:]))
        return sum(v.queries for v in verdicts) / len(verdicts), (time.perf_counter() - plain) / (plain - started)


def table(title, header, rows):
    print(f"\n### {title}\n")
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, cells))} |")


def estimate(found, name):
    low, high = found[f"{name}_interval"]
    return f"{found[name]:.3f} ({low:.2f} to {high:.2f})"


def report(tasks):
    def boundary(task, method, source=None):
        return task.figures(method, source)["attacks"]["boundary"]["detector"]

    for measure, title in (("f1", "F1"), ("auroc", "AUROC")):
        rows = [
            [f"`{name}`", *(estimate(boundary(task, name), measure) for task in tasks.values())] for name in METHODS
        ]
        table(title, ["Detector", *tasks], rows)
    rows = [
        [name, test, attack["attacked"], scorer, estimate(found, "f1"), estimate(found, "auroc")]
        + [f"{found[key]:.1%}" for key in ("recall_at_1", "recall_at_5", "false_alarms")]
        for name, task in tasks.items()
        for test, attack in task.figures("combined")["attacks"].items()
        for scorer, found in (("`combined`", attack["detector"]), ("`confidence`", attack["confidence"]))
    ]
    header = ["Data", "Attack", "Texts", "Detector", "F1", "AUROC", "Recall at 1%", "Recall at 5%", "False alarms"]
    table("By attack", header, rows)
    rows = [
        [a, b, *(estimate(boundary(tasks[b], m, tasks[a]), "f1") for m in ("shap-nn", "combined"))] for a, b in MOVES
    ]
    table("Moved to another data set and model", ["Fitted on", "Tested on", "`shap-nn` F1", "`combined` F1"], rows)

    def success(summary):
        attack = summary["attacks"]["guided"]
        low, high = interval(attack["broken"], attack["attacked"])
        return f"{attack['success_rate']:.0%} ({low * 100:.0f} to {high * 100:.0f})"

    rows = [["sst2", *map(success, tasks["sst2"].adaptive().values())]]
    table("An attacker who knows the detector", ["Data", "Success without it", "Success against it"], rows)
    pairs = [("sst2", "sst2", 200), ("sst2", "imdb", 25), ("ag_news", "ag_news", 200), ("imdb", "imdb", 60)]
    costs = [(a, b, *tasks[a].cost(tasks[b].data("test").sample(count, 1).rows)) for a, b, count in pairs]
    rows = [[a, b, f"{queries:.1f}", f"{ratio:.1f}"] for a, b, queries, ratio in costs]
    table("Cost of `combined`", ["Model", "Texts", "Queries a text", "Time, in forward passes"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("models", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=TEST_ROWS)
    options = parser.parse_args()
    tasks = {name: Task(name, options) for name in options.only or TEST_ROWS}
    for task in tasks.values():
        for method in METHODS:
            task.figures(method)
    if not options.only:
        report(tasks)


if __name__ == "__main__":
    main()
