"""Runs one textspar audit in a process of its own, and writes its figures as peer.py does."""

import json
import sys
import time
from collections import defaultdict
from pathlib import Path

import textspar


def main():
    job = json.load(sys.stdin)
    model = scored = textspar.load_model(job.pop("model"))
    if job.pop("labels_only", False):
        model = textspar.load_model(lambda texts: [int(p.argmax()) for p in scored.scores(texts)], scored.labels)
    rows = job.pop("rows")
    textspar.audit(model, [("A fine film.", 1)], progress=False, **job)  # Loads the tables before the clock starts.
    started = time.perf_counter()
    audit = textspar.audit(model, rows, progress=False, **job)
    seconds = time.perf_counter() - started
    by_attack = defaultdict(list)
    for result in audit.results:
        if result.status != "misclassified":
            by_attack[result.attack].append(result.as_json())
    figures = {"seconds": seconds, "summary": audit.summary, "by_attack": by_attack}
    Path(sys.argv[1]).write_text(json.dumps(figures | {"rows": next(iter(by_attack.values()))}))


if __name__ == "__main__":
    main()
