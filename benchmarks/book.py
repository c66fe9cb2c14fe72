"""The book in a browser: how soon a drag is drawn, and how much a page fetches."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks.browser import BROWSER
from hfslab._files import NOTEBOOKS

_ROOT = NOTEBOOKS.parent


def build_whole_book(folder: Path, *options: str) -> None:
    """Run Sphinx as `make site` does. A warning is an error."""
    command = [sys.executable, "-m", "sphinx", "-q", "-W", "--keep-going", *options, "-c", "docs"]
    env = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([*command, ".", str(folder)], cwd=_ROOT, env=env, check=True)


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def browsing(folder: Path) -> Iterator[Page]:
    """Serve a folder on this machine, uncompressed. Yield a page whose addresses start there."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder))
    threading.Thread(target=server.serve_forever).start()
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=BROWSER)
            address = f"http://127.0.0.1:{server.server_port}/"
            page = browser.new_page(base_url=address, viewport={"width": 1366, "height": 768})
            page.set_default_timeout(120_000)
            yield page
    finally:
        server.shutdown()
        server.server_close()


def open_page(page: Page, address: str) -> None:
    """Go to a page, and wait until every widget on it can be used."""
    page.goto(address)
    page.wait_for_function("() => !document.querySelector('.hfs-live:not(.hfs-ready)')")


def drag(slider: Locator, to: float) -> None:
    """Press a slider in the middle, and let go at a fraction of its track."""
    slider.hover()
    track, mouse = slider.bounding_box(), slider.page.mouse
    assert track
    mouse.down()
    mouse.move(track["x"] + to * track["width"], track["y"] + track["height"] / 2)
    mouse.up()


# Records the time from the mouse's last event to the first frame after a widget's output changes.
_WATCH = """() => {
    window.painted = [];
    for (const kind of ['mousedown', 'mousemove'])
        document.addEventListener(kind, event => window.moved = event.timeStamp, true);
    const observer = new MutationObserver(() => {
        const moved = window.moved;
        const note = () => window.painted.push(performance.now() - moved);
        requestAnimationFrame(() => setTimeout(note));
    });
    document.querySelectorAll('.hfs-output').forEach(e => observer.observe(e, {childList: true}));
}"""
_FETCHED = """() => ['navigation', 'resource'].flatMap(kind => performance.getEntriesByType(kind))
    .reduce((sum, entry) => sum + entry.decodedBodySize, 0)"""


def book() -> None:
    if not BROWSER:
        print("there is no browser, so this is left out")
        return
    site = _ROOT / "build/site"
    build_whole_book(site, "-j", "auto")
    sizes, delays = {}, {}
    with browsing(site) as page:
        page.route("**", lambda route: route.continue_())  # which turns the browser's cache off
        for path in sorted(site.glob("notebooks/**/*.html")):
            open_page(page, path.relative_to(site).as_posix())
            sizes[path.stem] = page.evaluate(_FETCHED) / 1e6
            if painted := _drag_every_slider(page):
                delays[path.stem] = painted
    every = sorted(delay for painted in delays.values() for delay in painted)
    slowest = max(delays, key=lambda name: median(delays[name]))
    largest = max(sizes, key=sizes.__getitem__)
    print(
        f"drag to paint: {median(every):.0f} ms, and 95 in 100 of {len(every)} within "
        f"{every[len(every) * 95 // 100]:.0f} ms; on the slowest page, {slowest}, "
        f"{median(delays[slowest]):.0f} ms\n"
        f"fetched before a page can be used: {median(sizes.values()):.2f} MB; "
        f"for the largest, {largest}, {sizes[largest]:.2f} MB"
    )


def _drag_every_slider(page: Page) -> list[float]:
    page.evaluate(_WATCH)
    for slider in page.locator(".hfs-live [type=range]").all():
        for to in (0, 1):
            drag(slider, to)
            page.wait_for_timeout(60)
    return list(page.evaluate("() => window.painted"))


BENCHMARKS = [book]
