"""The lecture decks."""

import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat import v4
from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import BROWSER
from hfslab._files import SOURCES
from hfslab.course.plan import WEEKS
from hfslab.course.slides.deck import write_decks
from hfslab.course.slides.outline import slides_of


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slides")
    return write_decks(folder, book=folder / "none")


def outline(*cells):
    """The slides of a section. A cell is Markdown, or a tuple of what some code prints."""
    made = [
        v4.new_markdown_cell(cell)
        if isinstance(cell, str)
        else v4.new_code_cell(outputs=[v4.new_output("stream", text=text) for text in cell])
        for cell in ("# Title\n\n**Why?**\n\n## Section", *cells)
    ]
    return slides_of(SOURCES / "00_start_here.py", v4.new_notebook(cells=made))[1:]


def test_a_prediction_holds_its_result_back_and_keeps_its_example_in_view():
    _, question = outline(
        "Here are two terms.",
        ("anode 1\npixel 2\ncodec 3",),
        "Which wins? Decide, then run the cell.",
        ("<anode>",),
        "Anode does.\n\nLower is better.",
    )
    assert "Which wins?" in question.body and "pixel 2" in question.body
    assert "run the cell" not in question.body and "&lt;anode&gt;" not in question.body
    assert "&lt;anode&gt;" in question.answer and "Anode does." in question.answer
    assert "Lower is better." in question.notes


def test_a_term_comes_with_the_sentences_that_explain_it():
    (slide,) = outline("Drop the idle words. Then count. What is left is a **term**.")
    assert slide.body.striptags() == "Drop the idle words. Then count. What is left is a term."


def test_a_paragraph_that_began_on_one_slide_is_not_said_again():
    long = "It is in every one of the documents that we have, " * 5
    slides = outline("Which wins?", ("anode",), f"Anode does. {long}so it is **common**.\n\nNext.")
    assert ["Anode does." in slide.body + slide.answer for slide in slides] == [True]


def test_outputs_too_tall_to_share_a_slide_get_one_each():
    tall = "row\n" * 12
    slides = outline("Here are both runs.", (tall + "first", tall + "second"))
    ends = [slide.body.striptags().split()[-1] for slide in slides]
    assert ends == ["runs.", "first", "second"]


def test_each_deck_has_its_lessons_figures_and_notes_on_every_slide(decks):
    for week, path in zip(WEEKS, decks, strict=True):
        text = path.read_text(encoding="utf-8")
        slides = BeautifulSoup(text, "html.parser").select("main > section")
        assert all(slide.aside.text.strip() for slide in slides)
        assert all(slide.select(".content *") for slide in slides)
        assert not re.search(r'(src|href)="(?!data:|#)', text)
        for saved in week.notebooks():
            for cell in nbformat.read(saved, 4).cells if saved.parent.name != "projects" else []:
                if not {"no-slide", "aside"} & set(cell.metadata.get("tags", ())):
                    figures = (o.get("data", {}).get("image/png") for o in cell.get("outputs", []))
                    assert all(figure in text for figure in figures if figure), saved.name


@pytest.mark.skipif(not BROWSER, reason="no browser: install Chromium, or set HFSLAB_BROWSER")
def test_a_deck_plays_from_a_file_and_every_slide_is_legible(decks):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page(offline=True)
        for path in decks:
            page.goto(path.as_uri())
            shrunk = page.eval_on_selector_all(".content", "all => all.map(e => e.style.zoom)")
            assert not [n for n, zoom in enumerate(shrunk, 1) if float(zoom or 1) < 0.7], path.name
        quiz = page.evaluate("slides.findIndex(slide => slide.matches('.quiz'))") + 1
        page.goto(f"{path.as_uri()}#{quiz}")
        expect(page.locator(".now.quiz .answer")).to_have_css("visibility", "hidden")
        page.keyboard.press("ArrowRight")
        expect(page.locator(".now.quiz .answer")).to_be_visible()
        page.keyboard.press("n")
        expect(page.locator("#notes")).to_contain_text("Take a vote")
        with page.expect_popup() as speaker:
            page.keyboard.press("s")
        page.keyboard.press("ArrowRight")
        expect(speaker.value.locator("h2")).to_contain_text(f"{quiz + 1}. ")
