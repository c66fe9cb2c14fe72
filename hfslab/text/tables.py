"""The texts of a table."""

import pandas as pd


def texts_of(patents: pd.DataFrame) -> pd.Series:
    """Each row's title, a full stop, and its abstract or text. Or else the one that the table has.

    A ``text`` that starts with its title, as those of `read_documents` do, is not given it twice.

    >>> table = pd.DataFrame({"title": ["Kite", "Saw"], "text": ["It flies.", "Saw. It cuts."]})
    >>> texts_of(table).tolist()
    ['Kite. It flies.', 'Saw. It cuts.']
    """
    if "title" in patents and "abstract" in patents:
        return _as_text(patents["title"]) + ". " + _as_text(patents["abstract"])
    if "title" in patents and "text" in patents:
        rows = zip(_as_text(patents["title"]), _as_text(patents["text"]), strict=True)
        texts = [with_title(title, text) for title, text in rows]
        return pd.Series(texts, index=patents.index, dtype=str)
    for name in ("text", "abstract", "title"):
        if name in patents:
            return _as_text(patents[name])
    raise ValueError(
        f"the table's columns are {list(patents)}: it needs title and abstract, or text"
    )


def with_title(title: str, text: str) -> str:
    """The text after its title, unless it has none or starts with it already."""
    if not title or f"{text}. ".casefold().startswith(f"{title}. ".casefold()):
        return text
    return f"{title}. {text}" if text else title


def has_titles(table: pd.DataFrame) -> bool:
    """Whether `texts_of` starts most rows with a title that something else follows."""
    if "title" not in table or not ("abstract" in table or "text" in table):
        return False
    return bool((_as_text(table["title"]).str.strip() != "").mean() >= 0.5)


def _as_text(column: pd.Series) -> pd.Series:
    return column.fillna("").astype(str)
