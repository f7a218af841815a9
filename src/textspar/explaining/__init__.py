"""Shapley values of a text's words."""

from textspar.explaining.shapley import Shapley, shapley_values

__all__ = ["Shapley", "shapley_values"]
