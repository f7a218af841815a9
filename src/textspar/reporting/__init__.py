"""Runs as people read them: in the terminal, as a web page and in a spreadsheet."""

from textspar.reporting.characters import printable
from textspar.reporting.page import Report
from textspar.reporting.spreadsheet import write_examples
from textspar.reporting.terminal import print_summary, summary_text

__all__ = ["Report", "print_summary", "printable", "summary_text", "write_examples"]
