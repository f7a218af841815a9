"""The command line: parse, call the library, print."""

import io
import os
import sys
from collections.abc import Sequence

from textspar.cli.common import tell
from textspar.cli.parser import build_parser
from textspar.errors import InputError, RunError

BAD_INPUT = 2
UNFINISHED = 3


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(build_parser().parse_args(arguments))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status: int = options.pop("run")(**options)
        sys.stdout.flush()
        return status
    except InputError as error:
        tell("error", str(error))
        return BAD_INPUT
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. Python would flush to it again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (RunError, OSError, MemoryError) as error:
        tell("error", str(error) or "Out of memory.")
    except KeyboardInterrupt:
        tell("stopped", "Interrupted. The same command resumes an audit or a training where it stopped.")
    except Exception:
        # Python's own exit status for a crash is 1, which here means a failed release gate.
        sys.excepthook(*sys.exc_info())
    return UNFINISHED
