"""list the attacks, threat models and detectors"""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def run() -> int:
    from textspar.api.catalogue import catalogue

    entries = catalogue()
    kinds, names = (max(len(entry[column]) for entry in entries) for column in ("kind", "name"))
    for entry in entries:
        print(f"{entry['kind']:{kinds}}  {entry['name']:{names}}  {entry['summary']}")
    return 0
