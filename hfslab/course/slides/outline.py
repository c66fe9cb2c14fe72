"""Which slides a notebook gives. Every word on them, headings aside, is the notebook's own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from pathlib import Path
from string import ascii_uppercase

from nbformat import NotebookNode

from hfslab.course.slides.blocks import Block, blocks, inline, markdown, sentences
from hfslab.course.sources import exercises, read
from hfslab.exercises.catalogue import load
from hfslab.exercises.feedback import prose
from hfslab.exercises.kinds import Question
from hfslab.exercises.tutor import find, solution_code
from hfslab.views.markup import Html

# A sentence about the code, or about running it, means nothing on a slide without the code.
_NOTEBOOK_TALK = re.compile(
    r"\b([Rr]un|[Uu]nfold)\b.*\bcells?\b|^(Decide|Predict|Guess),? (first|then|and)\b.{0,30}$"
    r"|^\(?((The (method|function|argument) )?`[a-z_.]+(\(\))?` (?!and|or)|In (NumPy|pandas)\b)"
    r"|\b([Tt]he (next|following)|[Tt]his) (cell|function|loop)\b"
)
_KEY_WORDS = re.compile(r"\*\*|__")
_LOOKS_BACK = re.compile(r"(That|This|So|But|Such|Those|These|It|They|Both|Each of them)\b")
#: From a kind of block to the kind of slide that shows it.
_EXHIBITS = {"formula": "text", "list": "text"} | {k: k for k in ("figure", "output", "widget")}
_CUE = Html('<p class="cue">▶ Switch to the widget in the notebook.</p>')
_QUIZ_QUESTIONS = 3  # the others are left for the student
_WORDS_OF_A_MORAL, _WORDS_OF_AN_IDEA, _WORDS_OF_A_FRAGMENT = 42, 85, 25
_WORDS_BESIDE = {"formula": 100, "list": 75, "output": 60, "figure": 42, "widget": 42}
_ROWS_BESIDE_WORDS, _MOST_ROWS = 14, 18


@dataclass(frozen=True)
class Slide:
    """A slide, and what to say. The answer is held back until the speaker goes on."""

    kind: str
    title: Html
    body: Html
    notes: Html
    answer: Html = Html("")


def slides_of(source: Path, notebook: NotebookNode) -> list[Slide]:
    """The opening question, each section's exhibits, the sums by hand, the quiz, the take-aways."""
    (title, *opening), *sections = _cut(list(blocks(notebook)), "h2")
    kinds = {task.name: task.kind for task in exercises(read(source))}
    slides = [_opening(title, opening)]
    if source.parent.name == "projects":
        return slides + _steps(sections)
    for heading, *rest in sections:
        if heading.text == "Quiz":
            slides += map(_quiz, load(source).quiz[:_QUIZ_QUESTIONS])
        elif heading.text == "Take-aways":
            points = _html([block for block in rest if block.kind == "list"])
            notes = markdown("Ask the class for theirs first.") + _html(rest)
            slides.append(Slide("points", inline(heading.text), points, notes))
        else:
            for part in _cut([heading, *rest], "h3"):
                task, *answered = _cut(part, "answer")
                if not answered or task[0] is heading:
                    slides += _section(part[0], [b for b in part[1:] if b.kind != "answer"])
                    continue
                if kinds[name := answered[0][0].text] == "by hand":
                    slides.append(_exercise(name, task))
                if heading.text != "Exercises":  # there, what follows tries the learner's code
                    slides += _section(heading, answered[-1][1:])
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
    end = next((i for i, s in enumerate(said, 1) if s.startswith("**") and _asks(s)), 2)
    question = _lead([Block("paragraph", " ".join(said[:end]))], [], _WORDS_OF_AN_IDEA)
    body = markdown(" ".join(question))
    for before, block in zip(text, text[1:], strict=False):
        if block.kind == "list":
            body += before.html + block.html
            break
    return Slide("opening", inline(title.text), body, _html(text))


def _steps(sections: list[list[Block]]) -> list[Slide]:
    """A project is set, not lectured on: its headings are enough."""
    sections = [section for section in sections if section[0].text != "Take-aways"]
    points = "\n".join(f"- {heading.text}" for heading, *_ in sections)
    firsts = ([b for b in section if b.kind == "paragraph"][:1] for section in sections)
    notes = (markdown(f"**{s[0].text}**") + _html(f) for s, f in zip(sections, firsts, strict=True))
    return [Slide("points", Html("The steps"), markdown(points), Html("").join(notes))]


def _section(heading: Block, run: list[Block]) -> Iterator[Slide]:
    """A slide for each exhibit, under the paragraph that leads up to it."""
    title, moral, example = inline(heading.text), list[str](), list[Block]()
    after, passed = run, list[Block]()
    for before, exhibits, after in _beats(run):
        kinds = {block.kind for block in exhibits}
        lead = _lead(before, moral, min(_WORDS_BESIDE[kind] for kind in kinds))
        asked, outputs = any(map(_asks, lead)), kinds == {"output"}
        if outputs and not asked and all(map(_is_one_line, exhibits)):
            passed += before
            continue
        before, passed = passed + before, []
        hidden = exhibits[0].kind != "widget" and "figure" in kinds and not asked
        yield from _ideas(title, before, shown=moral + lead * (not hidden))
        notes = _html(before)
        notes += _html([Block("paragraph", f"*The figure:* {b.alt}") for b in exhibits if b.alt])
        notes += Html("<hr>") * bool(before and after) + _html(after)
        moral = _moral(after, asked) if outputs else []
        # A question about a small example needs the example in view.
        shown = (
            [Block("output", b.html) for b in example] + exhibits if asked and outputs else exhibits
        )
        yield from _exhibit(title, lead, shown, moral, notes or title)
        example = [b for b in exhibits[-1:] if not asked and not moral and _is_small_table(b)]
    yield from _ideas(title, passed + after, shown=moral)


def _ideas(title: Html, text: list[Block], shown: list[str]) -> Iterator[Slide]:
    """Each paragraph that stresses something or brings in a term, unless another slide does.

    Such a sentence leans on those before it, so they come along, as far as there is room.
    """
    for paragraph in (_spoken(block) for block in text if block.kind == "paragraph"):
        key = [i for i, s in enumerate(paragraph) if _KEY_WORDS.search(s) and s not in shown]
        if not key or paragraph[0] in shown:
            continue
        start, end = 0, key[-1] + 1
        while start < key[0] and _words(paragraph[start:end]) > _WORDS_OF_AN_IDEA:
            start += 1
        for _ in takewhile(lambda sentence: sentence not in shown, paragraph[end:]):
            end += _words(paragraph[start:end]) < _WORDS_OF_A_FRAGMENT
        yield Slide("text", title, markdown(" ".join(paragraph[start:end])), _html(text))


def _beats(run: list[Block]) -> Iterator[tuple[list[Block], list[Block], list[Block]]]:
    """Each run of exhibits, between the text before it and the text after it."""
    texts: list[list[Block]] = [[]]
    shown: list[list[Block]] = []
    for block in run:
        if block.kind not in _EXHIBITS:
            texts[-1].append(block)
        elif shown and not any(b.text for b in texts[-1]):
            shown[-1].append(block)
        else:
            shown.append([block])
            texts.append([])
    return zip(texts, shown, texts[1:], strict=False)


def _exhibit(
    title: Html, lead: list[str], exhibits: list[Block], moral: list[str], notes: Html
) -> Iterator[Slide]:
    """The lead goes on the first slide. If it asks a question, the result is held back."""
    body, asked = markdown(" ".join(lead)), any(map(_asks, lead))
    small = [block for block in exhibits if block.kind != "output" or _rows(block) <= _MOST_ROWS]
    if any(block.kind == "figure" for block in small):  # it shows what the tables beside it hold
        small = [block for block in small if block.kind != "output"]
    for kind, group in groupby(small, lambda block: _EXHIBITS[block.kind]):
        run = list(group)
        if kind == "text":
            yield Slide(kind, title, body + _html(run), notes)
        elif kind == "output" and sum(map(_rows, run)) > _ROWS_BESIDE_WORDS:
            yield from [Slide("text", title, body, notes)] if body else []
            yield from (Slide(kind, title, _outputs([block]), notes) for block in run)
        elif kind == "output" and body:
            given = run[:-1] if asked else run
            result = _outputs(run[len(given) :]) + markdown(" ".join(moral))
            yield Slide(kind, title, body + _outputs(given), notes, result)
        for block in run if kind in ("figure", "widget") else []:
            if kind == "widget" and (body or block.text):
                yield Slide(kind, title, body + (block.html or _CUE), notes)
            elif kind == "figure":  # its title states its finding, so it needs no other words
                parts = (body, notes, block.html) if asked else (block.html, notes)
                yield Slide(kind, title, *parts)
            body, asked = Html(""), False
        body, asked = Html(""), False


def _outputs(run: list[Block]) -> Html:
    return Html('<div class="outputs">{}</div>').format(_html(run)) if run else Html("")


def _spoken(paragraph: Block) -> list[str]:
    kept, talk = [], False
    for sentence in sentences(paragraph.text):
        talk = bool(_NOTEBOOK_TALK.search(sentence)) or talk and sentence.startswith("It ")
        kept += [sentence] * (not talk)
    return kept


def _lead(before: list[Block], said: Sequence[str], room: int) -> list[str]:
    """The end of the last paragraph: as many sentences as a slide has room for."""
    paragraphs = [found for b in before if b.kind == "paragraph" and (found := _spoken(b))]
    kept = [s for s in paragraphs[-1] if s not in said] or paragraphs[-1] if paragraphs else []
    while len(kept) > 1 and (_words(kept) > room or _LOOKS_BACK.match(kept[0])):
        if _asks(kept[0]) and not any(map(_asks, kept[1:])):
            if _words(kept) <= room:
                break
            kept.pop()
        else:
            kept.pop(0)
    return kept


def _moral(after: list[Block], asked: bool) -> list[str]:
    """The first sentences after a result, unless they already lead up to the next one."""
    cell = [_spoken(b) for b in takewhile(lambda block: block.kind == "paragraph", after)]
    if not cell or len(cell) == 1 and not asked:
        return []
    first = cell[0] if len(cell) > 1 else cell[0][: len(cell[0]) // 2]
    kept = list(takewhile(lambda sentence: not _asks(sentence), first))
    while _words(kept) > _WORDS_OF_A_MORAL:
        kept.pop()
    return kept


def _words(said: Sequence[str]) -> int:
    return len(" ".join(said).split())


def _asks(sentence: str) -> bool:
    return sentence.rstrip("*").endswith("?") or sentence.startswith("Predict")


def _rows(output: Block) -> int:
    return output.html.count("<tr") or output.html.count("\n") * (output.kind == "output")


def _is_one_line(output: Block) -> bool:
    return output.text.startswith("<pre>") and not _rows(output)


def _is_small_table(block: Block) -> bool:
    text = block.html.striptags().rpartition("}")[2]  # pandas puts a style sheet first
    return block.kind != "widget" and _rows(block) > 1 and len(text) < 200


def _exercise(name: str, part: list[Block]) -> Slide:
    heading, *task = part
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
