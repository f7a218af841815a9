"""What textspar knows about English words. Each table loads on first use, offline."""
