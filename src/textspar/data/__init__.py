"""Reading users' tables and writing ours."""

from textspar.data.dataset import Dataset, Row
from textspar.data.reading import label_text, read_data
from textspar.data.writing import write_csv

__all__ = ["Dataset", "Row", "label_text", "read_data", "write_csv"]
