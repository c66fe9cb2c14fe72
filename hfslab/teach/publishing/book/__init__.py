"""The course as a static site. A lesson's kernel imports this, so it stays free of Sphinx."""

from pathlib import Path

STATIC = Path(__file__).with_name("static")
