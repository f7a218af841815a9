"""Attack = goal + threat model + search."""
