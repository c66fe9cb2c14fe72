"""The book and the lecture decks. Both need the extra `site`."""
