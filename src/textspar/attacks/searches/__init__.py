"""Searches: generators that take an `Attempt` and return the success that they prefer."""
