"""From a slider's move to new figures: in the kernel, and in a browser."""

import io
from collections.abc import Iterator
from itertools import count
from statistics import median

import seaborn as sns
from matplotlib.figure import Figure
from playwright.sync_api import Locator, Page
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import LinearSVC

from benchmarks.browser import BROWSER, drag, jupyterlab, run_all
from benchmarks.measure import medians
from hfslab import (
    Explorer,
    HierarchicalSelector,
    TermVectorizer,
    TficfTransformer,
    hierarchical_accuracy,
    load_patents,
)
from hfslab.text import texts_of

_MOVES = 25


def slider() -> None:
    patents = load_patents("exp1")
    X, pairs = TermVectorizer().fit_transform(texts_of(patents)), patents.labels.explode()
    explorer, trail, moves = Explorer(patents), [], count(1)

    def ours() -> None:  # every value is new, so no remembered result is reused
        explorer.weights[1].value = next(moves) / _MOVES

    def usual() -> None:
        weights = {level: control.value for level, control in explorer.weights.items()}
        selector = HierarchicalSelector(strategy="proportional", weights=weights)
        steps = make_pipeline(selector, TficfTransformer(), Normalizer())
        vectors = steps.fit_transform(X, patents.labels)[pairs.index]
        covered = vectors.getnnz(axis=1) > 0
        predicted = LinearSVC().fit(vectors[covered], pairs[covered]).predict(vectors[covered])
        hierarchical_accuracy(pairs[covered], predicted)
        trail.append((covered.mean(), (predicted == pairs[covered]).mean()))
        figure, (x, y) = Figure(), zip(*trail, strict=True)
        sns.scatterplot(x=x, y=y, ax=figure.subplots()).set(xlabel="coverage", ylabel="accuracy")
        figure.savefig(io.BytesIO(), format="png", bbox_inches="tight")  # as a notebook does

    fast, slow = medians(ours, usual, repeats=_MOVES)
    print(f"explorer {fast * 1000:.0f} ms, usual way {slow * 1000:.0f} ms: {slow / fast:.1f}x")


# Records each mouse move, and the first frame after each change of the figures.
_WATCH = """figures => {
    window.moved = 0, window.painted = [];
    document.addEventListener('mousemove', () => window.moved = performance.now(), true);
    const note = () => setTimeout(() => window.painted.push(performance.now() - window.moved));
    new MutationObserver(() => requestAnimationFrame(note))
        .observe(figures, {childList: true, subtree: true});
}"""


def paint() -> None:
    if not BROWSER:
        print("there is no browser, so this is left out")
        return
    with jupyterlab() as page:
        run_all(page)
        page.locator(".widget-html", has_text="Paper protocol").evaluate(_WATCH)
        control = page.locator(".widget-slider", has_text="1 section")
        delays = []
        for step in range(1, _MOVES + 1):
            drag(page, control, to=step / _MOVES)
            delays.append(_settled(page)[0])
        print(f"press, move and let go, to paint: {median(delays):.0f} ms")
        control = page.locator(".widget-slider", has_text="3 subclass")
        print(f"a move within a drag, to paint: {median(_held(page, control)):.0f} ms")
        drag(page, page.locator(".widget-slider", has_text="2 class"), to=1, steps=60)
        delays = _settled(page)
        print(f"a sweep of 60 moves: {len(delays)} repaints, the last {delays[-1]:.0f} ms after it")


def _held(page: Page, slider: Locator) -> Iterator[float]:
    slider.locator(".noUi-handle").hover()
    track = slider.locator(".noUi-base").bounding_box()
    assert track
    page.mouse.down()
    for step in range(1, _MOVES + 1):
        page.mouse.move(track["x"] + step / _MOVES * track["width"], track["y"])
        yield _settled(page)[0]
    page.mouse.up()


def _settled(page: Page) -> list[float]:
    page.wait_for_function("() => window.painted.length && performance.now() - window.moved > 800")
    return list(page.evaluate("() => window.painted.splice(0)"))


BENCHMARKS = [slider, paint]
