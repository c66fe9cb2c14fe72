"""Running one submission: its kernel, the marker that drives it, and the judge inside it."""
