"""What a detector looks at."""
