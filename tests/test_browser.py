import pytest
from playwright.sync_api import expect

from benchmarks.browser import BROWSER, drag, jupyterlab, run_all
from hfslab import Explorer

pytestmark = pytest.mark.skipif(
    not BROWSER, reason="no browser: install Chromium, or set HFSLAB_BROWSER"
)


def test_dragging_a_slider_in_jupyterlab_changes_the_numbers():
    opening, moved = Explorer().result, Explorer(weights={4: 1, 1: 1}).result
    with jupyterlab() as page:
        run_all(page)
        figures = page.locator(".widget-html", has_text="Paper protocol")
        expect(figures).to_contain_text(f"{opening['coverage']:.1%}", timeout=120_000)
        drag(page, page.locator(".widget-slider", has_text="1 section"), to=1.1, steps=20)
        drag(page, page.locator(".widget-slider", has_text="5 subgroup"), to=-0.1, steps=20)
        for name in ("coverage", "accuracy"):
            assert f"{moved[name]:.1%}" != f"{opening[name]:.1%}"
            expect(figures).to_contain_text(f"{moved[name]:.1%}", timeout=60_000)
        expect(figures.locator("svg")).to_have_count(1)
        expect(page.locator("img[alt^='A line falls']")).to_have_count(1)
