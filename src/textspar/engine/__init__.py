"""One engine that answers many searches' questions in shared batches."""

from textspar.engine.requests import Budget, Consult, Request, Score, Search, ask
from textspar.engine.scheduler import Engine

__all__ = ["Budget", "Consult", "Engine", "Request", "Score", "Search", "ask"]
