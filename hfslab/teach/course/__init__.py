"""The plan, the sources and their editions. Whatever reads a source needs the extra `teach`."""
