"""Making a ragged search fit to learn from."""

from collections import Counter
from functools import cache

import pandas as pd
from pandas.api.types import is_list_like

from hfslab._validation import check_positive_integer
from hfslab.hierarchy import IPC


def tidy_patents(
    patents: pd.DataFrame,
    *,
    level: int | None = None,
    min_class_size: int = 1,
    drop_duplicates: bool = False,
) -> tuple[pd.DataFrame, list[str]]:
    """Drop the patents without text or codes, and optionally more. `patents` is left as it was.

    Parameters
    ----------
    level : int, optional
        Cut every label at this IPC level, from 1 (section) to 5 (subgroup).
    min_class_size : int
        Drop the labels that fewer patents have, after cutting. A patent whose ``label`` is dropped
        takes the first that it has left, and is itself dropped if it has none.
    drop_duplicates : bool
        Of patents with the same abstract, as in a family, keep the first that has codes. Letter
        case and punctuation do not count. Patents without an abstract are compared by title.

    Returns
    -------
    patents : DataFrame
    report : list of str
        What was left out, and why.
    """
    check_positive_integer("min_class_size", min_class_size)
    total, report = len(patents), []

    def keep(wanted: pd.Series, reason: str) -> pd.DataFrame:
        if dropped := int((~wanted).sum()):
            report.append(f"Left out {dropped:,} {reason}.")
        return patents[wanted]

    def essence(texts: pd.Series) -> pd.Series:
        return texts.fillna("").map(lambda text: "".join(filter(str.isalnum, text.casefold())))

    abstracts = essence(patents.abstract)
    text = abstracts.where(abstracts != "", essence(patents.title))
    patents = patents.assign(_text=text.to_numpy(), labels=_label_lists(patents))
    patents = keep(patents._text != "", "without text")
    patents = keep(patents.labels.map(len) > 0, "without codes")
    if drop_duplicates:
        patents = keep(~patents._text.duplicated(), "as duplicates of an earlier patent")

    @cache
    def cut(label: str) -> str:
        symbol = IPC.parse(label, cpc=True)
        return str(symbol if level is None else symbol.cut(level))

    labels = [list(dict.fromkeys(map(cut, row))) for row in patents.labels]
    sizes = Counter(label for row in labels for label in row)
    labels = [[label for label in row if sizes[label] >= min_class_size] for row in labels]
    patents = patents.assign(label=[row[0] if row else None for row in labels], labels=labels)
    if rare := sum(size < min_class_size for size in sizes.values()):
        report.append(
            f"Dropped {rare:,} of {len(sizes):,} classes, with under {min_class_size} patents."
        )
    patents = keep(patents.label.notna(), "that had only rare classes")
    if patents.empty:
        raise ValueError(
            f"no patent is left of {total:,}. {' '.join(report)} Cut the labels at a higher level, "
            "or lower the minimum class size"
        )
    report.append(f"Kept {len(patents):,} of {total:,} patents, in {len(sizes) - rare:,} classes.")
    return patents.drop(columns="_text").reset_index(drop=True), report


def _label_lists(patents: pd.DataFrame) -> list[list[str]]:
    """Each patent's labels. Its own goes first, so that it stays its label if it survives."""
    if not (names := [name for name in ("label", "labels") if name in patents]):
        raise ValueError("patents must have the column labels or label, as read_patents returns")
    return [
        [x for cell in row for x in (cell if is_list_like(cell) else [cell]) if pd.notna(x)]
        for row in patents[names].itertuples(index=False)
    ]
