"""The classifiers that `TreeClassifier` is raced against, behind one interface.

Each takes training patents and settings, and gives a function from test patents to their three
best subclasses. All but fastText read the same vectors. The last three need the `bench` extra.
"""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.datasets import dump_svmlight_file
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from hfslab import IPC, TreeClassifier
from hfslab.filing.words import terms_of


class Patents(NamedTuple):
    """Oldest first. Each has its subclasses, the main one first."""

    texts: list[str]
    vectors: sparse.csr_matrix
    labels: list[list[str]]
    families: np.ndarray

    def first(self) -> list[str]:
        return [labels[0] for labels in self.labels]

    def taught(self, every_label: bool) -> list[list[str]]:
        return self.labels if every_label else [labels[:1] for labels in self.labels]


Guesser = Callable[[Patents], Sequence[Sequence[str]]]


def _best_three(scores: np.ndarray, classes: np.ndarray) -> list[list[str]]:
    return classes[np.argsort(-scores, axis=1)[:, :3]].tolist()


def tree(train: Patents, every_label: bool = True, **settings: Any) -> Guesser:
    model = TreeClassifier(**settings).fit(train.vectors, train.taught(every_label), train.families)
    return lambda test: _best_three(model.predict_proba(test.vectors), model.classes_)


def flat_svm(train: Patents, C: float) -> Guesser:
    # The dual solver is the faster one here, and the default would not always choose it.
    model = LinearSVC(C=C, dual=True, random_state=0).fit(train.vectors, train.first())
    return lambda test: _best_three(model.decision_function(test.vectors), model.classes_)


def hiclass(train: Patents, C: float) -> Guesser:
    """A logistic regression at each parent. A subclass's score is the product down its path.

    We multiply them here, because hiclass's own `predict_proba` leaves out most branches.
    """
    from hiclass import LocalClassifierPerParentNode

    model = LocalClassifierPerParentNode(LogisticRegression(C=C, solver="saga", tol=0.01))
    model.fit(train.vectors, np.array([IPC.parse(label).path for label in train.first()]))

    def leaves(node: str, X: Any, reached: Any) -> Iterator[tuple[str, np.ndarray]]:
        if not (children := list(model.hierarchy_.successors(node))):
            yield node.split(model.separator_)[-1], reached
        elif len(children) == 1:
            yield from leaves(children[0], X, reached)
        else:
            local = model.hierarchy_.nodes[node]["classifier"]
            for child, share in zip(local.classes_, local.predict_proba(X).T, strict=True):
                yield from leaves(child, X, reached * share)

    def guess(test: Patents) -> list[list[str]]:
        scores = dict(leaves(model.root_, test.vectors, 1))
        return _best_three(np.column_stack(list(scores.values())), np.array(list(scores)))

    return guess


def fasttext(train: Patents, every_label: bool, **settings: Any) -> Guesser:
    """Reads our terms, which serve it better than raw words, so it needs no n-grams of its own."""
    import fasttext

    def line(text: str) -> str:
        return " ".join(term.replace(" ", "_") for term in terms_of(text))

    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "train.txt")).open("w", encoding="utf-8") as file:
            for text, labels in zip(train.texts, train.taught(every_label), strict=True):
                print(*(f"__label__{label}" for label in labels), line(text), file=file)
        # With under ten threads, fastText leaves part of its matrix unset, and may meet NaN.
        model = fasttext.train_supervised(str(path), thread=10, verbose=0, **settings)
    return lambda test: [
        [label.removeprefix("__label__") for label in labels]
        for labels in model.predict(list(map(line, test.texts)), k=3)[0]
    ]


def omikuji(train: Patents, every_label: bool, c: float) -> Guesser:
    """Parabel: three trees of clustered labels."""
    from omikuji import Model

    coder = MultiLabelBinarizer(sparse_output=True)
    y, settings = coder.fit_transform(train.taught(every_label)), Model.default_hyper_param()
    settings.linear_c = c
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "train.txt")).open("wb") as file:
            file.write(b"%d %d %d\n" % (*train.vectors.shape, y.shape[1]))
            dump_svmlight_file(train.vectors, y, file, multilabel=True)
        model = Model.train_on_data(str(path), settings, n_threads=2)

    def guess(row: Any) -> list[str]:
        found = model.predict(zip(row.indices.tolist(), row.data.tolist(), strict=True), top_k=3)
        return [coder.classes_[label] for label, _ in found]

    return lambda test: list(map(guess, test.vectors))


def napkinxc(train: Patents, every_label: bool, follow_ipc: bool, **settings: Any) -> Guesser:
    """A probabilistic label tree: the IPC, or else its own clusters of labels."""
    from napkinxc.models import PLT

    coder, folder = MultiLabelBinarizer(sparse_output=True), tempfile.TemporaryDirectory()
    y = coder.fit_transform(train.taught(every_label)).tolil().rows.tolist()
    structure = _ipc_structure(coder.classes_) if follow_ipc else None
    model = PLT(folder.name, tree_structure=structure, threads=2, seed=0, **settings)
    model.fit(train.vectors, y)

    def guess(test: Patents) -> list[list[str]]:
        with folder:
            return [coder.classes_[row].tolist() for row in model.predict(test.vectors, top_k=3)]

    return guess


def _ipc_structure(subclasses: Sequence[str]) -> list[tuple[int, int, int]]:
    """The tree as napkinXC takes it: each node's parent, number and label, with -1 for none."""
    numbers: dict[tuple[str, ...], int] = {(): 0}
    nodes = [(-1, 0, -1)]
    for label, subclass in enumerate(subclasses):
        path = IPC.parse(subclass).path
        for level in range(1, len(path) + 1):
            if path[:level] not in numbers:
                numbers[path[:level]] = len(nodes)
                parent = numbers[path[: level - 1]]
                nodes.append((parent, len(nodes), label if level == len(path) else -1))
    return nodes


#: Each peer, with the values to try for each of its settings.
PEERS: dict[str, tuple[Callable[..., Guesser], dict[str, list[Any]]]] = {
    "flat LinearSVC": (flat_svm, {"C": [0.3, 0.1, 1]}),
    "hiclass": (hiclass, {"C": [10, 3, 30, 100]}),
    "Omikuji": (omikuji, {"c": [1, 0.3], "every_label": [True, False]}),
    "napkinXC, AdaGrad on the IPC": (
        napkinxc,
        {
            "optimizer": ["adagrad"],
            "follow_ipc": [True],
            "eta": [1, 0.5, 2],
            "adagrad_eps": [0.001, 0.01],
            "epochs": [1, 3],
            "every_label": [True, False],
        },
    ),
    "napkinXC, LIBLINEAR": (
        napkinxc,
        {"liblinear_c": [10, 3], "follow_ipc": [False, True], "every_label": [True, False]},
    ),
    "fastText": (
        fasttext,
        {"lr": [1, 0.5], "every_label": [True, False], "minCount": [3, 10], "epoch": [20, 10]},
    ),
}
