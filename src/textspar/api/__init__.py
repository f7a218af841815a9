"""The jobs of the command line, as functions. `textspar` itself exports them."""
