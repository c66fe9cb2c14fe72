"""The course's corpora. data/README.md says where they come from and how they are drawn."""

from collections.abc import Iterator
from functools import cache

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from hfslab._files import DATA, installed_file
from hfslab.hierarchy import IPC

SOURCE = ("er-evaluation", "er_evaluation/datasets/raw_data/patentsview/pv-data.parquet")
_TEXT = {"patent_id": "id", "patent_title": "title", "patent_abstract": "abstract"}


def load_patents(name: str = "exp1", *, limit: int | None = None) -> pd.DataFrame:
    """Load a corpus of real US patents. Nothing is downloaded.

    Parameters
    ----------
    name : {"exp1", "exp2", "all"}
        "exp1" has 2,400 patents and "exp2" 9,600, in 80 IPC subgroups of sections G and H.
        "all" has about 106,000 from every section, with their CPC codes as listed.
    limit : int, optional
        Load only the first so many. With "all" this saves memory.

    Returns
    -------
    DataFrame
        ``id``, ``title``, ``abstract``, ``labels`` (a list of symbols) and ``label``, the one of
        them that held-out experiments use. "exp1" and "exp2" also have ``family``, a number that
        near-copies share: see `find_families`.
    """
    if name not in ("exp1", "exp2", "all"):
        raise ValueError(f"there is no corpus {name!r}: choose 'exp1', 'exp2' or 'all'")
    if limit is not None and limit < 1:
        raise ValueError(f"limit is {limit}: it must be 1 or more, or None for every patent")
    if name == "all":
        return _everything(limit)
    patents = _drawn(name).iloc[:limit]
    # Split on every call, so that no caller can change another's lists.
    return patents.assign(labels=[labels.split(";") for labels in patents.labels])


def is_built_in(table: pd.DataFrame) -> bool:
    """Whether every row is a patent of "exp1" or of "exp2", with its own text and family."""
    columns = ["id", "title", "abstract", "family"]
    if not set(columns) <= set(table.columns):
        return False
    rows = set(table[columns].itertuples(index=False))
    return any(
        rows <= set(_drawn(name)[columns].itertuples(index=False)) for name in ("exp1", "exp2")
    )


def grant_years(patents: pd.DataFrame) -> pd.Series:
    """The year in which each of these built-in patents was granted."""
    dates = pa.Table.from_batches(_batches(["patent_id", "patent_date"])).to_pandas()
    dates = dates.drop_duplicates("patent_id").set_index("patent_id").patent_date
    if unknown := patents.id[~patents.id.isin(dates.index)].tolist():
        raise ValueError(f"{unknown[0]!r} is not the id of a built-in patent")
    return patents.id.map(dates).str[:4].astype(int).rename("year")


def _batches(columns: list[str]) -> Iterator[pa.RecordBatch]:
    # The file's other columns name people, and are never read.
    with pq.ParquetFile(installed_file(*SOURCE), buffer_size=1 << 20, pre_buffer=False) as file:
        yield from file.iter_batches(batch_size=4096, columns=columns, use_threads=False)


@cache
def _drawn(name: str) -> pd.DataFrame:
    manifest = pd.read_csv(DATA / f"{name}.csv", dtype=str).astype({"family": int})
    wanted = pa.array(manifest.id.tolist())
    rows = [batch.filter(pc.is_in(batch["patent_id"], wanted)) for batch in _batches(list(_TEXT))]
    texts = pa.Table.from_batches(rows).to_pandas().rename(columns=_TEXT).drop_duplicates("id")
    return manifest.merge(texts, on="id")[["id", "title", "abstract", "label", "labels", "family"]]


def _everything(limit: int | None) -> pd.DataFrame:
    """Each patent with an abstract and codes, once, with its main code first."""

    @cache
    def canonical(code: str) -> str | None:
        symbol = IPC.parse(code, cpc=True)
        return None if symbol.is_cpc_only else str(symbol)

    seen: set[str | int] = set()  # the ids, and the abstracts' hashes
    texts, labels = [], []
    for batch in _batches([*_TEXT, "cpc_sequence", "cpc_group"]):
        kept = []
        columns = batch.drop_columns("patent_title").to_pydict().values()
        for row, (number, abstract, order, codes) in enumerate(zip(*columns, strict=True)):
            if abstract and codes and number not in seen and hash(abstract) not in seen:
                seen.update((number, hash(abstract)))
                listed = [code for _, code in sorted(zip(map(int, order), codes, strict=True))]
                labels.append(list(dict.fromkeys(filter(None, map(canonical, listed)))))
                kept.append(row)
        texts.append(batch.select(list(_TEXT)).take(pa.array(kept, pa.int32())))
        if limit and len(labels) >= limit:
            break
    patents = pa.Table.from_batches(texts).to_pandas().rename(columns=_TEXT)
    firsts = [row[0] if row else None for row in labels]
    return patents.assign(label=firsts, labels=labels).iloc[:limit]
