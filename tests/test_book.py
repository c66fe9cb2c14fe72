"""The book, built once: all its pages, with working widgets in lesson 05."""

import re
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from benchmarks.book import browsing, build_book, drag, open_page
from benchmarks.browser import BROWSER
from hfslab import Explorer
from hfslab._files import NOTEBOOKS
from hfslab.course.build import all_sources
from hfslab.course.plan import WEEKS
from hfslab.course.slides.deck import write_decks
from hfslab.exercises.tutor import find, solution_code
from hfslab.publishing.book.recording import Recording
from hfslab.selection import table_2
from hfslab.views import live
from hfslab.views.markup import Html

LESSON = "notebooks/05_weighted_summed_strategy.html"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    # Only the cap on states binds, so the grid is the same on any machine.
    build_book(folder, "-Dlive_only=05", "-Dlive_states=90", "-Dlive_seconds=1000")
    return folder


@pytest.fixture(scope="module")
def page(site):
    if not BROWSER:
        pytest.skip("no browser: install Chromium, or set HFSLAB_BROWSER")
    with browsing(site) as page:
        yield page


def soup(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def test_contents_have_every_notebook_once_and_by_week(site):
    contents = soup(site / "index.html").article
    links = [link["href"] for link in contents.select(".toctree-l1 > a")]
    for saved in all_sources().values():
        assert links.count(saved.relative_to(NOTEBOOKS.parent).with_suffix(".html").as_posix()) == 1
    captions = [caption.text for caption in contents.select(".caption-text")]
    assert captions[1:-2] == [week.title for week in WEEKS if week.notebooks()]


def test_lessons_keep_their_figures_and_links(site):
    lesson = soup(site / "notebooks/03_hp_entropy.html").article
    assert lesson.select("img") and all(len(image["alt"]) > 30 for image in lesson.select("img"))
    assert lesson.select("a[href$='glossary.html#hp-entropy']")


def test_no_page_needs_another_host(site):
    for path in site.rglob("*.html"):
        text = path.read_text(encoding="utf-8")
        assert not re.findall(r'<(?:script|link|img)\b[^>]*(?:src|href)="(?:https?:)?//.*?>', text)


def test_api_page_has_whole_names_and_no_description_as_a_type(site):
    page = soup(site / "docs/api.html")
    fields = [item.text for item in page.select(".field-list dd p:first-child") if item.strong]
    assert {"selected_", "scores_", "icf_"} <= {field.split()[0] for field in fields}
    assert not [field for field in fields if re.match(r"\w+ \([^)]*\b(the|each|their)\b", field)]


def test_presets_and_sliders_agree_with_the_kernel(page, patents):
    open_page(page, LESSON)
    widget = page.locator(".hfs-live", has=page.locator("[name=preset]"))
    explorer = Explorer(patents, **table_2()["W-1"])

    def agrees():
        shown = widget.locator(".hfs-output").inner_text()
        for name in ("coverage", "accuracy"):
            assert re.search(rf"^{name}\s+{explorer.result[name]:.1%}", shown, re.M)
        for level, slider in explorer.weights.items():
            readout = widget.locator(f"[name=weight_{level}] + output").inner_text()
            assert float(readout) == pytest.approx(slider.value, abs=1e-4)
        expect(widget.locator("[name=preset]")).to_have_value(explorer.preset.value)
        return explorer.result["coverage"]

    opening = agrees()
    for level in (5, 4, 3):
        drag(widget.locator(f"[name=weight_{level}]"), to=0)
        explorer.weights[level].value = 0
    assert agrees() != opening
    widget.locator("[name=weight_2]").press("Home")
    explorer.weights[2].value = 0
    agrees()
    for name in table_2():
        widget.locator("[name=preset]").select_option(name)
        explorer.preset.value = name
        agrees()

    # A state off the grid is never shown: other controls move to match, and the page says so.
    widget.locator("[name=preset]").select_option("W-2")
    widget.locator("[name=k]").press("ArrowLeft")
    expect(widget.locator("[role=status]")).to_contain_text("1 section to 1")
    explorer.preset.value = "W-1"
    explorer.k.value = int(widget.locator("[name=k] + output").inner_text().replace(",", ""))
    assert explorer.k.value < 1000 and agrees() != opening
    expect(widget.locator(".hfs-grid")).to_contain_text("where the notebook has steps of 0.01")


def test_a_tick_box_and_a_click_on_the_output_work(site, page):
    def shown(zone="a", loud=False):
        return Html('<i data-pick="b &amp; c">there</i>'), f"at {zone}{'!' * loud}"

    recording = Recording(live(shown, zone=["a", "b & c"], loud=False), 10, 1000, 10_000)
    script = '<meta charset="utf-8"><script src="_static/live.js"></script>'
    (site / "small.html").write_text(script + str(recording.html()), encoding="utf-8")
    open_page(page, "small.html")
    page.get_by_text("there").click()
    page.get_by_label("loud").check()
    expect(page.locator(".hfs-output")).to_contain_text("at b & c!")
    expect(page.locator("option:checked")).to_have_text("b & c")


def test_hints_and_solutions_fold_open(page):
    open_page(page, LESSON)
    section = page.locator("section:has(> h3:has-text('By hand'))").last
    exercise = re.search(r"\d+\.\d+", section.locator("h3").inner_text())[0]
    for title, text in ("Hint 1", find(exercise).hints[0]), ("Solution", solution_code(exercise)):
        fold = section.locator(".hfs-fold", has_text=title).first
        assert text[:12] not in fold.inner_text()
        fold.locator("summary").click()
        assert text[:12] in fold.inner_text()


def test_formulas_are_drawn_offline(page):
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
    open_page(page, "notebooks/reference/formulas.html")
    assert hosts - {None} == {"127.0.0.1"}
    assert "\\" not in page.locator("article").inner_text()
    above, below = (
        page.locator("mfrac").first.locator("> *").nth(n).bounding_box() for n in (0, 1)
    )
    assert above["height"] > 5 and above["y"] + above["height"] <= below["y"]


def test_wide_things_scroll_in_their_own_box_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    for name in ("05", "08", "18", "reference/formulas"):
        saved = next(NOTEBOOKS.glob(f"{name}*.ipynb")).relative_to(NOTEBOOKS.parent)
        open_page(page, saved.with_suffix(".html").as_posix())
        assert page.evaluate("document.documentElement.scrollWidth") == 390, name


def test_the_slides_take_the_books_widgets(site, page):
    write_decks(site / "slides", book=site)
    open_page(page, "slides/week_3.html")
    number = page.evaluate("slides.findIndex(slide => slide.querySelector('[name=preset]'))") + 1
    open_page(page, f"slides/week_3.html#{number}")
    before = page.locator(".now .hfs-output").inner_text()
    page.locator(".now [name=preset]").select_option("P-1")
    assert page.locator(".now .hfs-output").inner_text() != before
