"""What only an instructor runs: the course's editions, marking, the book and the decks."""
