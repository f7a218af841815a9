"""The parser for all commands.

Each command is a module with `add_arguments` and `run`, and its summary as the docstring. Options are named
as the Python function's arguments. The library is imported inside `run`, so that --help does not wait for it.
"""

import argparse
from importlib import import_module
from typing import Any

COMMANDS = ("audit", "predict", "list", "report", "train", "explain", "detect")
_EXIT_STATUS = "Exit status: 0 done, 1 under --fail-under, 2 bad input, 3 could not finish or tested no row."


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"textspar {version('textspar')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="textspar", description="Find out how a text model can be fooled.", epilog=_EXIT_STATUS
    )
    parser.add_argument("--version", action=_Version, nargs=0, default=argparse.SUPPRESS, help="show the version")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"textspar.cli.{name}")
        summary = module.__doc__ or ""
        command = commands.add_parser(
            name, help=summary, description=f"{summary[:1].upper()}{summary[1:]}.", epilog=_EXIT_STATUS
        )
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    return parser
