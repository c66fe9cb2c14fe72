"""Which slides a notebook gives. Every word on them, headings aside, is the notebook's own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from string import ascii_uppercase

import nbformat

from hfslab.course.slides.blocks import Block, blocks, inline, markdown, sentences
from hfslab.course.sources import exercises
from hfslab.exercises.catalogue import load
from hfslab.exercises.feedback import prose
from hfslab.exercises.kinds import Question
from hfslab.exercises.tutor import find, solution_code
from hfslab.views.markup import Html

# What tells a reader to run a cell means nothing in a lecture.
_NOTEBOOK_TALK = re.compile(
    r"\b([Rr]un|[Uu]nfold)\b.*\bcells?\b|^(Decide|Predict|Guess),? (first|then|and)\b.{0,30}$"
)
_EXHIBITS = ("formula", "list", "figure", "output", "widget")
_MOST_WORDS = 60
_MOST_ROWS = 14


@dataclass(frozen=True)
class Slide:
    """A slide, and what to say. The answer is held back until the speaker goes on."""

    kind: str
    title: Html
    body: Html
    notes: Html
    answer: Html = Html("")


def slides_of(source: Path, saved: Path) -> list[Slide]:
    """The opening question, each section's exhibits, the sums by hand, the quiz, the take-aways."""
    notebook = nbformat.read(saved, 4)
    (title, *opening), *sections = _cut(list(blocks(notebook)), "h2")
    kinds = {task.name: task.kind for task in exercises(notebook)}
    slides = [_opening(title, opening)]
    if source.parent.name == "projects":
        return slides + _steps(sections)
    for heading, *rest in sections:
        if heading.text == "Quiz":
            slides += map(_quiz, load(source).quiz)
        elif heading.text == "Take-aways":
            points = _html([block for block in rest if block.kind == "list"])
            notes = markdown("Ask the class for theirs first.") + _html(rest)
            slides.append(Slide("points", inline(heading.text), points, notes))
        else:
            for part in _cut([heading, *rest], "h3"):
                names = [block.text for block in part if block.kind == "answer"]
                if not names:
                    slides += _section(part[0], part[1:]) if heading.text != "Exercises" else []
                elif kinds[names[0]] == "by hand":
                    slides.append(_exercise(names[0], part))
    return slides


def _cut(run: list[Block], kind: str) -> list[list[Block]]:
    """Cut before each block of a kind."""
    starts = [0, *(i for i, block in enumerate(run) if i and block.kind == kind)]
    return [run[a:b] for a, b in zip(starts, [*starts[1:], len(run)], strict=True)]


def _html(run: Sequence[Block]) -> Html:
    return Html("").join(block.html for block in run)


def _opening(title: Block, run: list[Block]) -> Slide:
    text = [block for block in run if block.kind in ("paragraph", "list")]
    said = [s for block in text if block.kind == "paragraph" for s in sentences(block.text)]
    asked = [s for s in said if s.startswith("**") and _asks(s)] or said[:2]
    body = markdown(" ".join(asked))
    for before, block in zip(text, text[1:], strict=False):
        if block.kind == "list":
            body += before.html + block.html
            break
    return Slide("opening", inline(title.text), body, _html(text))


def _steps(sections: list[list[Block]]) -> list[Slide]:
    """A project is set, not lectured on: its headings are enough."""
    points = "\n".join(f"- {heading.text}" for heading, *_ in sections)
    firsts = ([b for b in section if b.kind == "paragraph"][:1] for section in sections)
    notes = (markdown(f"**{s[0].text}**") + _html(f) for s, f in zip(sections, firsts, strict=True))
    return [Slide("points", Html("The steps"), markdown(points), Html("").join(notes))]


def _section(heading: Block, run: list[Block]) -> Iterator[Slide]:
    """A slide for each exhibit, under the paragraph that leads up to it."""
    groups = [list(group) for _, group in groupby(run, lambda block: block.kind in _EXHIBITS)]
    if groups and groups[0][0].kind in _EXHIBITS:
        groups.insert(0, [])
    texts, shown = [*groups[::2], []], groups[1::2]
    title = inline(heading.text)
    for before, exhibits, after in zip(texts, shown, texts[1:], strict=False):
        lead, notes = _lead(before), _html(before)
        notes += _html([Block("paragraph", f"*The figure:* {b.alt}") for b in exhibits if b.alt])
        notes += Html("<hr>") * bool(before and after) + _html(after)
        yield from _exhibit(title, lead, exhibits, notes or title)


def _exhibit(title: Html, lead: list[str], exhibits: list[Block], notes: Html) -> Iterator[Slide]:
    body, asked = markdown(" ".join(lead)), any(map(_asks, lead))
    figures = [block for block in exhibits if block.kind == "figure"]
    written = [block for block in exhibits if block.kind in ("formula", "list")]
    outputs = [b for b in exhibits if b.kind == "output" and _rows(b) <= _MOST_ROWS]
    if written:
        yield Slide("text", title, body + _html(written), notes)
        body, asked = Html(""), False
    elif any(block.kind == "widget" for block in exhibits) and lead:
        cue = Html('<p class="cue">▶ Switch to the widget, in the notebook or in the book.</p>')
        yield Slide("try", title, body + cue, notes)
        body, asked = Html(""), False
    elif outputs and lead and not figures:
        figures = [Block("output", Html('<div class="outputs">{}</div>').format(_html(outputs)))]
    for block in figures:
        if asked:
            yield Slide(block.kind, title, body, notes, answer=block.html)
        else:  # a figure's title states its finding
            yield Slide(block.kind, title, body * (block.kind == "output") + block.html, notes)
        body, asked = Html(""), False


def _lead(before: list[Block]) -> list[str]:
    """The end of the last paragraph: as many sentences as a slide has room for."""
    paragraphs = [block.text for block in before if block.kind == "paragraph"]
    kept: list[str] = []
    for paragraph in reversed(paragraphs):
        if kept := [s for s in sentences(paragraph) if not _NOTEBOOK_TALK.search(s)]:
            break
    while len(" ".join(kept).split()) > _MOST_WORDS and len(kept) > 1:
        if _asks(kept[0]) and not any(map(_asks, kept[1:])):
            kept.pop()
        else:
            kept.pop(0)
    return kept


def _asks(sentence: str) -> bool:
    return sentence.rstrip("*").endswith("?") or sentence.startswith("Predict")


def _rows(output: Block) -> int:
    return output.text.count("<tr") or output.text.count("\n")


def _exercise(name: str, part: list[Block]) -> Slide:
    heading, *task = _cut(part, "answer")[0]
    hints = (Html("<p>Hint: {}</p>").format(prose(hint)) for hint in find(name).hints)
    answer = Html("<pre>{}</pre>").format(solution_code(name))
    return Slide("text", inline(heading.text), _html(task), Html("").join(hints), answer)


def _quiz(question: Question) -> Slide:
    options = list(zip(ascii_uppercase, question.shuffled(), strict=False))
    items = (Html("<li>{}</li>").format(prose(option)) for _, option in options)
    body = Html('<p>{}</p><ol type="A">{}</ol>').format(prose(question.text), Html("").join(items))
    why = {
        option: Html("<p><b>{}.</b> {}</p>").format(letter, prose(question.options[option]))
        for letter, option in options
    }
    right = next(iter(question.options))
    notes = Html("<p>Take a vote, then go on to the answer.</p>") + Html("").join(why.values())
    return Slide("quiz", Html("Quiz"), body, notes, why[right])
