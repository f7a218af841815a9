"""Training classifiers. Importing this package does not import torch."""
