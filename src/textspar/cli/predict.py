"""write the model's answer for each row, as JSON Lines"""

import argparse
from typing import Any

from textspar.cli.common import add_data, add_model, print_records


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    add_data(parser, labelled=False)


def run(**options: Any) -> int:
    from textspar.api.predicting import stream_predictions

    return print_records(lambda: stream_predictions(**options))
