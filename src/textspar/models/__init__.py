"""Models under test, behind one small interface. Importing this package does not import torch."""

from textspar.models.base import Model, Probabilities
from textspar.models.loading import load_model

__all__ = ["Model", "Probabilities", "load_model"]
