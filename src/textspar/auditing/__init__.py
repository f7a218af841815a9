"""Runs: attacking a data set, storing the results, and saying what they mean."""
