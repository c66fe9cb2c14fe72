"""The lecture decks: MyST Markdown that quotes the lessons, built by sphinx-revealjs."""

from hfslab.publishing.slides.build import build_slides, copy_sources

__all__ = ["build_slides", "copy_sources"]
