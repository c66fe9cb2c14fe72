"""An audit as one HTML page, which fetches nothing and runs nothing."""

import os
from collections import defaultdict

import numpy as np
import pandas as pd

from hfslab._writing import whole_file
from hfslab.evaluation import Outcome
from hfslab.filing.audit import Audit
from hfslab.hierarchy.paths import Hierarchy, Path, path_of
from hfslab.views.charts import dots, line, plot
from hfslab.views.colours import COLOURS
from hfslab.views.markup import SMALL, Html, bars, callout, count, element, render, table, tiles

_PAGE = Html(
    '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; """
    """style-src 'unsafe-inline'"><title>Audit of {name}</title></head>"""
    '<body style="font:16px/1.5 system-ui,sans-serif;max-width:62em;margin:2em auto;padding:0 1em">'
    "<h1>Audit of {name}</h1>{body}</body></html>\n"
)
_PRECISIONS = (0.8, 0.9, 0.95)
_FEW = 5  # documents in a class
_ROWS, _SUSPECTS, _CHARACTERS = 10, 20, 130


def write_audit(
    data: pd.DataFrame,
    hierarchy: Hierarchy | None,
    path: str | os.PathLike[str],
    *,
    name: str = "your table",
    language: str | None = None,
) -> Outcome:
    """Test the Filer's recipe on a table, write the page about it, and return the outcome."""
    audit = Audit.of(data, hierarchy, language)
    page = _page(audit, name)
    with whole_file(path) as file:
        file.write(page.encode(errors="replace"))
    return audit.outcome


def _page(audit: Audit, name: str) -> str:
    sections = {
        "How often is it right?": _accuracy(audit),
        "What can be filed without a person?": _promises(audit),
        "Is its confidence calibrated?": _calibration(audit),
        "Which classes does it confuse?": [table(audit.confusions().head(_ROWS))],
        "Which labels may be wrong?": _suspects(audit),
        "Which documents are relatives?": _families(audit),
        "The tree, with its sizes and telling terms": _tree(audit),
    }
    body: list[object] = [
        "Each document was filed by a model that had seen neither it nor its family, in five "
        "folds. The figures hold for new documents only if they are like these.",
        *map(callout, audit.notes),
    ]
    for heading, content in sections.items():
        body += [element("h2", heading), content]
    return str(_PAGE.format(name=name, body=render(body)))


def _accuracy(audit: Audit) -> list[object]:
    levels = audit.by_level()
    heights = {}
    for row in levels.itertuples():
        heights[f"level {row.level}: the model"] = row.accuracy
        heights[f"level {row.level}: the baseline"] = row.baseline
    colours = [COLOURS["blue"], COLOURS["grey"]] * len(levels)
    shares = ["accuracy", "margin", "baseline"]
    in_percent = levels.drop(columns=shares).join(100 * levels[shares].add_suffix(" (%)"))
    return [
        "The baseline always names the level's largest class. The margin is a 95% interval's.",
        bars(heights, colours, top=1, form="{:.0%}"),
        table(in_percent, digits=1),
    ]


def _promises(audit: Audit) -> list[object]:
    curve = 100 * audit.precision_curve()
    curve = curve.iloc[np.unique(np.linspace(len(curve) // 50, len(curve) - 1, 200).astype(int))]
    promises = list(map(audit.promise, _PRECISIONS))
    across = "documents filed, the surest first (%)"
    return [
        plot(
            line(curve.share, curve.precision),
            x=across,
            y="precision (%)",
            xlim=(0, 100),
            ylim=(50, 100),
        ),
        "A promise must allow for luck, so it files less than the curve suggests.",
        tiles({f"filed at {each.precision:.0%} precision": each.share for each in promises}),
        *(str(each) for each in promises if each.advice),
    ]


def _calibration(audit: Audit) -> list[object]:
    bands = audit.calibration()
    marks = [line([0, 100], [0, 100], "calibrated", COLOURS["grey"])]
    for band in bands.itertuples():
        radius = 2 + 10 * (band.documents / bands.documents.sum()) ** 0.5
        marks.append(dots(100 * band.confidence, 100 * band.right, "", COLOURS["blue"], radius))
    return [
        "Answers with a confidence of 70% should be right 70% of the time. A dot below the line "
        "is too bold, and a larger dot has more documents.",
        plot(*marks, x="confidence (%)", y="right (%)", xlim=(0, 100), ylim=(0, 100)),
    ]


def _suspects(audit: Audit) -> list[object]:
    suspects = audit.suspects().head(_SUSPECTS)
    shown = pd.DataFrame({"id": suspects["id"].astype(str), "text": suspects.text.map(_start)})
    for column in ("label", "suggested"):
        paths = suspects[column].map(lambda label: path_of(label, audit.hierarchy))
        shown[column] = paths.map(audit.name)
    shown["confidence"] = suspects.confidence
    return [
        "The model is sure of another class for these. Read them: it may be the one that is wrong.",
        table(shown.reset_index(drop=True), digits=2),
    ]


def _families(audit: Audit) -> list[object]:
    families = audit.families()
    said = (
        f"{count(families.documents.sum(), 'document')} are in "
        f"{count(len(families), 'family', 'families')}, of which {(families.labels > 1).sum():,} "
        "have more than one label. If documents belong together in another way, as by customer or "
        "by author, name that column with --family-column."
    )
    largest = families.head(_ROWS).reset_index(drop=True)
    return [said, table(largest.assign(example=largest.example.map(_start)))]


def _tree(audit: Audit) -> list[object]:
    sizes, terms = audit.sizes(), audit.telling_terms()
    children = defaultdict(list)
    for path in sorted(sizes, key=lambda path: -sizes[path]):
        children[path[:-1]].append(path)

    def branch(path: Path) -> Html:
        words = element("span", ", ".join(terms.get(path, [])), style=f"{SMALL};color:#555")
        heading = [element("b", _start(audit.name(path))), f" ({sizes[path]:,}) ", words]
        if path not in children:
            return element("div", *heading, style="margin-left:2.3em")
        below = map(branch, children[path])
        return element("details", element("summary", *heading), *below, style="margin-left:1.2em")

    lowest = np.array([size for path, size in sizes.items() if path not in children])
    figures = {
        "documents": len(audit.paths),
        "lowest classes": len(lowest),
        f"with 1 to {_FEW - 1} documents": ((lowest > 0) & (lowest < _FEW)).sum(),
        "with none": (lowest == 0).sum(),
    }
    said = "Open a class to see those under it. Its terms are those that tell it from its siblings."
    return [tiles(figures), said, *map(branch, children.get((), []))]


def _start(text: str) -> str:
    start = " ".join(text[: 2 * _CHARACTERS].split())
    return start if len(start) <= _CHARACTERS else f"{start[:_CHARACTERS]}…"
