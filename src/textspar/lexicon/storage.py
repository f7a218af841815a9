"""Where the shipped tables live, and the format of those that hold text."""

import gzip
import json
from pathlib import Path
from typing import Any

TABLES = Path(__file__).parent / "tables"
CACHED_WORDS = 1 << 15


def read_table(name: str) -> Any:
    return json.loads(gzip.decompress((TABLES / f"{name}.json.gz").read_bytes()))


def write_table(name: str, table: object) -> None:
    """Used by the build scripts. The same table gives the same bytes."""
    text = json.dumps(table, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    (TABLES / f"{name}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def lookup_form(word: str) -> str:
    """A word as the tables spell it."""
    return word.lower().replace("’", "'")
