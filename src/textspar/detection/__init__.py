"""Telling attacked texts from clean ones. A detector = a signal + a classifier + a threshold."""
