"""Progress bars, on stderr."""

import sys
from typing import Any


def progress_bar(title: str, total: int, *, done: int = 0, show: bool = True) -> Any:
    from tqdm.auto import tqdm

    # In a log file every redraw is a new line, so it gets few of them.
    live = sys.stderr.isatty() or "ipykernel" in sys.modules
    pace = {"leave": False, "delay": 0.3} if live else {"mininterval": 15, "maxinterval": 60, "delay": 5}
    return tqdm(desc=title, total=total, initial=done, unit="row", disable=not show, smoothing=0, **pace)


def note(message: str) -> None:
    """A line among the progress bars. Users' words in it are escaped."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in message)
    print(f"note: {shown}", file=sys.stderr, flush=True)
