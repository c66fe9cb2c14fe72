"""Making, copying and exporting the lessons. Only `copies` works without the extra `teach`."""
