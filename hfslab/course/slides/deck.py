"""A week's slides as one HTML file, which needs nothing else."""

from pathlib import Path

import nbformat

from hfslab.course.build import all_sources
from hfslab.course.plan import WEEKS, Week
from hfslab.course.slides.outline import Slide, slides_of
from hfslab.publishing.book import STATIC
from hfslab.publishing.book.edition import borrow_recordings
from hfslab.views.markup import Html

_KEYS = Html(
    "→ or a click goes on, and ← goes back. N shows the speaker’s notes, and S opens them in a "
    "window of their own. F fills the screen, and Home returns here."
)
_PAGE = Html(
    '<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>{}</title>\n'
    '<meta name="viewport" content="width=device-width"><style>{}</style>\n'
    '<main>\n{}\n</main><div id="notes" hidden></div>\n<script>{}</script></html>\n'
)
_SLIDE = Html(
    '<section class="{0.kind}"><h2>{0.title}</h2><div class="room"><div class="content">{0.body}'
    "{1}</div></div><footer><span>{2}</span>{3}</footer><aside>{0.notes}</aside></section>"
)


def deck(week: Week, book: Path) -> Html:
    """A title slide that links to each notebook's first slide, and then their slides."""
    sources = {saved: source for source, saved in all_sources().items()}
    shown: list[tuple[Slide, Html]] = []
    contents = Html("")
    for saved in week.notebooks():
        notebook = nbformat.read(saved, 4)
        borrow_recordings(notebook, saved, book)
        part = slides_of(sources[saved], notebook)
        contents += Html('<li><a href="#{}">{}</a></li>').format(len(shown) + 2, part[0].title)
        shown += [(slide, part[0].title) for slide in part]
    body = Html('<ul>{}</ul><p class="cue">{}</p>').format(contents, _KEYS)
    notes = Html(
        "<p>Each notebook’s slides stand alone, so click a title to start there. Where a slide "
        "asks a question, the answer waits for the next key: take predictions first.</p>"
    )
    shown.insert(0, (Slide("title", Html.escape(week.title), body, notes), Html("hfslab")))
    sections = (
        _SLIDE.format(slide, _answer(slide), footer, f"{number} / {len(shown)}")
        for number, (slide, footer) in enumerate(shown, 1)
    )
    style, script = map(_assets, ("css", "js"))
    return _PAGE.format(week.title, style, Html("\n").join(sections), script)


def write_decks(folder: Path, book: Path) -> list[Path]:
    """Write ``week_1.html`` to ``week_6.html``, with the widgets of the book if it is built."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"week_{week.number}.html" for week in WEEKS]
    for week, path in zip(WEEKS, paths, strict=True):
        path.write_text(deck(week, book), encoding="utf-8")
    return paths


def _answer(slide: Slide) -> Html:
    return Html('<div class="answer">{}</div>').format(slide.answer) if slide.answer else Html("")


def _assets(suffix: str) -> Html:
    paths = STATIC / f"live.{suffix}", Path(__file__).with_name(f"deck.{suffix}")
    return Html("".join(path.read_text(encoding="utf-8") for path in paths))
