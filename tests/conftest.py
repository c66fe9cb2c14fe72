import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from hfslab import TermVectorizer, load_patents
from hfslab.text import texts_of

SYMBOLS = [
    "G06F 16/10", "G06F 16/20", "G06F 21/30", "G06Q 10/02", "G11B 5/012", "H01L 27/14",
    "H01L 27/18", "H04N 5/14", "H04W 4/02", "H01L", "G06F 21",
]  # fmt: skip


@pytest.fixture(scope="session")
def patents():
    return load_patents("exp1")


@pytest.fixture(scope="session")
def counts(patents):
    return TermVectorizer().fit_transform(texts_of(patents))


@pytest.fixture(scope="session")
def few(patents):
    """Ten subgroups from both sections: quick, and still real."""
    labels = sorted(set(patents.label))[::8]
    return patents[patents.label.isin(labels)].reset_index(drop=True)


@pytest.fixture(params=range(5))
def random_corpus(request):
    """Counts and label lists, with labels that stop early and documents that have none."""
    rng = np.random.default_rng(request.param)
    X = sparse.csr_matrix(rng.poisson(rng.uniform(0.03, 0.9, 30), (60, 30)))
    return X, [rng.choice(SYMBOLS, rng.integers(0, 4)).tolist() for _ in range(60)]


@pytest.fixture
def ragged():
    """A search with one section, many classes of one patent, a family and an uncoded patent."""
    words = ["anode", "cathode", "separator", "casing", "coolant", "terminal", "sensor", "valve"]
    rows = [
        (
            f"X{i}",
            f"Cell {words[i % 8]}",
            f"A {words[i % 5]} holds a {words[i % 7]}.",
            f"H01M {8 + i % 2 * 2}/{10 + i}",
        )
        for i in range(30)
    ]
    table = pd.DataFrame(rows, columns=["id", "title", "abstract", "label"])
    table["labels"] = [[label] for label in table.label]
    uncoded = {"id": "U", "title": "Lamp", "abstract": "A lamp folds.", "label": None, "labels": []}
    return pd.concat([table, table[:1].assign(id="F"), pd.DataFrame([uncoded])], ignore_index=True)
