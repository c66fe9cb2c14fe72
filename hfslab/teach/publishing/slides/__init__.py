"""The lecture decks: MyST Markdown that quotes the lessons, built by sphinx-revealjs.

This imports nothing, since every lesson's kernel loads it. Start reading at `build`.
"""
