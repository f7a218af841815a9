"""The command line: parse, call the library, print."""

import io
import os
import sys
from collections.abc import Sequence

from textspar.cli.arguments import build_parser
from textspar.errors import InputError, RunError

BAD_INPUT = 2
UNFINISHED = 3


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(build_parser().parse_args(arguments))
    # Imported after parsing, so that --help does not wait for it.
    from textspar.cli import commands

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status: int = getattr(commands, options.pop("command"))(**options)
        sys.stdout.flush()
        return status
    except InputError as error:
        commands.tell("error", str(error))
        return BAD_INPUT
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. Python would flush to it again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (RunError, OSError, MemoryError) as error:
        commands.tell("error", str(error) or "Out of memory.")
    except KeyboardInterrupt:
        commands.tell("stopped", "Interrupted. The same command resumes an audit where it stopped.")
    except Exception:
        # Python's own exit status for a crash is 1, which here means a failed release gate.
        sys.excepthook(*sys.exc_info())
    return UNFINISHED
