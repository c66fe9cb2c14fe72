"""The book of a small plan with an instructor's lesson, and the whole one without its widgets."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from benchmarks.book import browsing, build_whole_book, drag, open_page
from benchmarks.browser import BROWSER
from hfslab import Explorer
from hfslab.exercises.tutor import find, solution_code
from hfslab.selection import table_2
from hfslab.teach.course.build import build
from hfslab.teach.course.plan import read_plan
from hfslab.teach.publishing.book.contents import docname
from hfslab.teach.publishing.book.recording import Recording
from hfslab.teach.publishing.book.site import build_book
from hfslab.views import live
from hfslab.views.markup import Html

pytestmark = pytest.mark.slow

LESSON, OWN = "notebooks/05_weighted_summed_strategy.html", "notebooks/pumps.html"
PLAN = """
title = "Pumps & <valves>"
further = ["03"]
[[route]]
name = "Our term"
[[route.week]]
theme = 'First: "pumps"'
pages = ["00", "pumps", "05"]
[page.pumps]
notebook = "learner/pumps.ipynb"
minutes = 5
"""
SOURCE = """
# %% [markdown]
# # Pumps
# After [TFICF](06_tficf.ipynb). $$\\text{pump} = \\log n$$
# Decide, then run the cell.
# %%
print("Seven".upper())
# %% [markdown] tags=["notebook-only"]
# Type below.
# %% [markdown] tags=["book-only"]
# Press below.
# %%
from ipywidgets import IntText
from hfslab.exercises import check
from hfslab.views import Examples, live
def shown(text, n=0, exact=1):
    return f"{text} at {n} and {exact}"
states = {"Odd": {"n": 377}, "Typed": {"exact": 15, "text": "a drone"}}
live(shown, text=Examples({"one": "a pump"}), n=(0, 1000), exact=IntText(1), states=states)
# %% exercise="pumps.1"
### BEGIN SOLUTION
share = 3 / 4
### END SOLUTION
# %%
check("pumps.1", share)
# %% exercise="pumps.2"
### BEGIN SOLUTION
quotas = [4000, 2]
### END SOLUTION
# %%
check("pumps.2", quotas)
# %% exercise="pumps.3"
### BEGIN SOLUTION
print(open("pumps.txt").read().upper())
### END SOLUTION
"""
CHECKS = """
from hfslab.exercises import ByHand, Investigation
FILES = ["pumps.txt"]
SOLUTIONS = {
    "pumps.1": "share = 3 / 4",
    "pumps.2": "quotas = [4000, 2]",
    "pumps.3": 'print(open("pumps.txt").read().upper())',
}
EXERCISES = {
    "pumps.1": ByHand(expected=0.75, mistakes={"That is the <rest>.": 0.25}),
    "pumps.2": ByHand(expected=[4000, 2], keys=[5, 4]),
    "pumps.3": Investigation(),
}
"""


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    files = {"pumps.checks.py": CHECKS.encode(), "pumps.txt": b"two pistons"}
    (folder / "pumps.py").write_text(SOURCE)
    build(folder / "pumps.py", folder / "learner/pumps.ipynb", files)
    for name, content in files.items():
        (folder / "learner" / name).write_bytes(content)
    (folder / "my.toml").write_text(PLAN)
    return read_plan(folder / "my.toml")


@pytest.fixture(scope="module")
def site(plan):
    folder = plan.path.with_name("site")
    # Only the cap on states binds, so the grid is the same on any machine.
    build_book(plan, folder, only=["05", "pumps"], live_states=90, live_seconds=1000)
    return folder


@pytest.fixture(scope="module")
def whole(site):
    build_whole_book(site / "whole", "-Dlive_only=none")
    return site / "whole"


@pytest.fixture(scope="module")
def page(site):
    if not BROWSER:
        pytest.skip("no browser: install Chromium, or set HFSLAB_BROWSER")
    with browsing(site) as page:
        yield page


def soup(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def test_an_instructors_book_has_their_pages_and_no_link_dangles(site):
    contents = soup(site / "index.html").article
    assert contents.h1.text.startswith("Pumps & <valves>")
    assert re.match("Week 1 · First: .pumps.", contents.select_one(".caption-text").text)
    links = [link["href"][10:12] for link in contents.select(".toctree-l1 > a")]
    assert links == ["00", "pu", "05", "03", "re", "re"]
    for path in (site / "notebooks").rglob("*.html"):
        for link in soup(path).article.select("a[href]"):
            address = urlsplit(link["href"])
            assert address.scheme or (path.parent / unquote(address.path)).exists(), link


def test_a_page_has_the_books_text_and_what_its_solutions_give(site):
    article = soup(site / OWN).article
    assert "Press below." in article.text and "After TFICF." in article.text
    assert not re.search(r"Type below|check\(|your answer here|Not yet tried", article.text)
    held_back, share, quotas, investigation = (fold.text for fold in article.select(".hfs-fold"))
    assert "0.75" in share and "{5: 4000, 4: 2}" in " ".join(quotas.split())
    assert "TWO PISTONS" in investigation and "SEVEN" in held_back


def test_a_book_is_not_written_over_other_files(plan):
    with pytest.raises(ValueError, match="something other than a book"):
        build_book(plan, plan.path.parent)


@pytest.mark.parametrize(
    "box, typed, says",
    [
        (0, "0.75", "Right"),
        (0, " 3 / 4 ", "Right"),
        (0, "75%", "Right"),
        (0, "0.76", "0.76 is not the answer"),
        (0, ".25", "That is the <rest>."),
        (0, "75", "percentage"),
        (0, "0,75", "write decimals with a point"),
        (0, "1,000", "1000 is not the answer"),
        (0, "<i>x</i>", "“<i>x</i>” is not a number"),
        (0, "", "Type your answer first"),
        (1, "[4000, 2]", "Right"),
        (1, "{4: 2, 5: 4000}", "Right"),
        (1, "2 4000", "2, 4000 is not the answer"),
        (1, "4000", "Give 2"),
    ],
)
def test_a_box_checks_an_answer_by_hand(page, box, typed, says):
    if not page.url.endswith(OWN):
        open_page(page, OWN)
    form = page.locator(".hfs-answer").nth(box)
    form.locator("input").fill(typed)
    form.locator("input").press("Enter")
    expect(form.get_by_role("status")).to_contain_text(says)


def test_a_button_sets_a_state_that_is_off_the_grid(page):
    open_page(page, OWN)
    output, odd = page.locator(".hfs-output"), page.get_by_role("button", name="Odd")
    odd.click()
    expect(output).to_contain_text("a pump at 377 and 1")
    expect(odd).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Typed").click()
    page.locator("[name=n]").press("End")
    expect(output).to_contain_text("a drone at 1000 and 15")
    expect(page.locator("output[name=exact]")).to_have_text("15")
    expect(odd).to_have_attribute("aria-pressed", "false")


def test_a_search_leaves_formulas_whole(page):
    open_page(page, f"{OWN}?highlight=pump")
    expect(page.locator("h1 .highlighted")).to_have_count(1)
    assert "pump" in page.locator("math").first.text_content()
    expect(page.locator("math span")).to_have_count(0)


def test_contents_have_every_notebook_once_and_by_week(whole):
    contents, plan = soup(whole / "index.html").article, read_plan()
    links = [link["href"] for link in contents.select(".toctree-l1 > a")]
    assert all(links.count(f"{docname(page)}.html") == 1 for page in plan.pages.values())
    captions = [caption.text.replace("’", "'") for caption in contents.select(".caption-text")]
    assert captions[: len(plan.weeks)] == [week.title for week in plan.weeks]


def test_lessons_keep_their_figures_and_links(site):
    lesson = soup(site / "notebooks/03_hp_entropy.html").article
    assert lesson.select("img") and all(len(image["alt"]) > 30 for image in lesson.select("img"))
    assert lesson.select("a[href$='glossary.html#hp-entropy']")


def test_no_page_needs_another_host(site, whole):
    for path in site.rglob("*.html"):
        text = path.read_text(encoding="utf-8")
        assert not re.findall(r'<(?:script|link|img)\b[^>]*(?:src|href)="(?:https?:)?//.*?>', text)


def test_api_page_has_whole_names_and_no_description_as_a_type(whole):
    page = soup(whole / "docs/api.html")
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


def test_every_page_fits_a_phone_and_so_does_each_formula(page, whole):
    page.set_viewport_size({"width": 390, "height": 800})
    cut_off = (
        "boxes => boxes.filter(b => b.scrollWidth > b.clientWidth + 1).map(b => b.textContent)"
    )
    for name in [LESSON, *(f"whole/{docname(p)}.html" for p in read_plan().pages.values())]:
        open_page(page, name)
        assert page.evaluate("document.documentElement.scrollWidth") == 390, name
        assert page.locator("div.math").evaluate_all(cut_off) == [], name
