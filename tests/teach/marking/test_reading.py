"""The reading page in a real browser, from a zip to the upload, and then through the term."""

import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import BROWSER
from hfslab.teach.marking.notebooks import Cell
from hfslab.teach.marking.reading.pieces import pieces_of
from hfslab.teach.marking.results import Result
from hfslab.teach.marking.running.kernel import Limits

DOT = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ"
    "AAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
WORDS = "Because <img src=x onerror='document.title=1'> **twice**. ![table](attachment:t.png)"
PLOTS = """
%matplotlib notebook
import matplotlib.pyplot as plt
plt.bar(["a", "b"], [1, 2]); plt.show()
%config InlineBackend.figure_format = 'svg'
plt.plot([1, 2]); plt.show()
"""
in_a_browser = pytest.mark.skipif(not BROWSER, reason="no browser: install Chromium")


@contextmanager
def served(term, who):
    command = [Path(sys.executable).with_name("hfslab"), "read", term.path, "hw", "--as", who]
    server = subprocess.Popen([*command, "--no-launch", "--port", "0"], stdout=subprocess.PIPE)
    with server:
        try:
            server.stdout.readline()
            yield server.stdout.readline().decode().strip()
        finally:
            server.kill()


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER).new_page()


def with_figures(term):
    notebook = nbformat.reads(term.notebook(), 4)
    pasted = {"t.png": {"image/png": DOT}}
    notebook.cells += [new_markdown_cell("### hw.2 Say why"), new_code_cell(PLOTS)]
    notebook.cells.append(new_markdown_cell(WORDS, attachments=pasted))
    return nbformat.writes(notebook)


@pytest.mark.slow
@in_a_browser
def test_a_class_is_marked_from_the_zip_to_the_upload_and_then_late_work_and_a_regrade(
    real_term, page
):
    term, standing = real_term, page.locator("#standing")
    files = {term.ANN: with_figures(term), term.CY: term.notebook(False, "So.")}
    term.mark(files, term.gradebook(), "--late-penalty", 50)
    with served(term, "Kim") as address:
        page.goto(address)
        expect(page.get_by_role("heading", name="2 to read")).to_be_visible()
        page.keyboard.press("n")
        expect(page.locator("article")).to_contain_text("<img src=x onerror=")
        expect(page.locator("article img")).to_have_count(3)
        page.wait_for_function("[...document.images].every(image => image.naturalWidth)")
        page.keyboard.type("12cSay more.")
        page.keyboard.press("Escape")
        page.keyboard.press("n")  # at once, for it must wait until all is saved

        expect(page.get_by_role("heading", name="Cole, Cy")).to_be_visible()
        page.get_by_label("Points for hw.2").fill("9")
        page.get_by_role("link", name="Next unread").click()
        expect(page.get_by_text("Not saved: hw.2 cannot be given '9'")).to_be_visible()
        page.get_by_label("Points for hw.2").fill("1")
        page.get_by_role("button", name="Say more.").click()
        expect(standing).to_contain_text("1 of 10")
        page.get_by_role("link", name="Next unread").click()
        page.get_by_role("link", name="Birch").click()
        page.get_by_role("textbox", name="Total").fill("0")
        page.keyboard.press("Enter")
        expect(standing).to_contain_text("0 of 10")
        term.mark(None, term.gradebook())
        assert term.upload() == {"007": "17.00", "102": "0.00", "103": "2.00"}
        assert (
            "Half a reason" in term.feedback()[term.ANN] and "Say more." in term.feedback()[term.CY]
        )

        regraded = term.gradebook("19.00", "0.00", "2.00")
        term.mark(files | {term.BO: term.notebook(says="Late.")}, regraded)
        assert not term.upload()
        page.get_by_role("link", name="the class").click()
        page.locator("#conflicts").get_by_label("All").check()
        page.get_by_role("button", name="Keep theirs").click()
        page.locator("#held").get_by_role("link", name="Birch").click()
        for words in ("A clear claim", "A sound reason"):
            page.get_by_label(words).check()
        expect(standing).to_contain_text("5 of 10")
        page.get_by_text("Extension or penalty").click()
        page.get_by_label("0 is an extension").fill("0")
        page.get_by_role("link", name="the class").click()
        page.get_by_role("link", name="Cole").click()
        page.get_by_text("hw.1").click()
        page.get_by_label("Overrule with").fill("3")
        page.keyboard.press("Enter")
        expect(standing).to_contain_text("4 of 10")
    term.mark(None, regraded)  # the server was killed
    assert term.upload() == {"102": "20.00", "103": "8.00"}
    assert "the one in Canvas: 19.00" in term.feedback()[term.ANN]
    assert {who for *_, who in term.ledger()} == {"Kim"}


@pytest.mark.slow
def test_only_the_marker_can_reach_the_page_whatever_jupyters_own_settings(term, monkeypatch):
    settings = "c.IdentityProvider.token = ''\nc.ServerApp.disable_check_xsrf = True"
    (term.folder / "jupyter_server_config.py").write_text(settings)
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(term.folder))
    term.mark({term.ANN: term.notebook(says="Secret words")})
    with served(term, "Kim") as address:
        site, token = address.split("/class?")

        def fetch(path, data=None):
            try:
                return urllib.request.urlopen(site + path, data).read().decode()
            except urllib.error.HTTPError as error:
                return error.code

        for path in ("/student?id=007", "/file?id=007&name=hw.ipynb"):
            assert "Secret words" in fetch(f"{path}&{token}") and "Secret" not in str(fetch(path))
        assert fetch("/student", b"id=007&part=total&points=10&version=x&seen=0") == 403
        assert fetch(f"/file?id=007&name=../../../register.json&{token}") == 404
        assert fetch(f"/api/kernels?{token}") == fetch(f"/api/contents?{token}") == 404


def test_no_output_or_cell_becomes_part_of_the_page():
    table = "<script>alert(1)</script><table><tr><td onclick='x'>7</td></table>"
    shown = [{"text/html": table}, {"text/markdown": "**So** <b>"}, {"image/svg+xml": "<svg/>"}]
    result = Result("ann", "v", Limits())
    words = f"[a](javascript:x) <script> ![p](data:image/png;base64,{DOT})"
    result.cells = [Cell("code", "x"), Cell("markdown", words)]
    result.marked.outputs[0] = [new_output("display_data", data) for data in shown]
    pieces = pieces_of(result, [0, 1])
    html = "".join(piece.content for piece in pieces if piece.kind == "html")
    assert "<td>7</td>" in html and "<strong>So</strong> &lt;b&gt;" in html
    assert not any(danger in html for danger in ("<script", "onclick", "<a", "<svg", DOT))
    assert [piece.kind for piece in pieces].count("picture") == 2
