"""Project 1: from text to class counts. The mistakes are those of the practice settings."""

import re
from collections import Counter
from functools import partial
from itertools import combinations

import numpy as np
from scipy import sparse

from hfslab.exercises import Function, Investigation


def _endings(*choices):
    return {", ".join(f"`{e}`" for e in endings[:-1]) + f" or `{endings[-1]}`": endings for endings in choices}


_HYPHENS = {
    "It stays, so `thin-film` is one token.": "-",
    "It is deleted, so `thin-film` gives the one token `thinfilm`.": "",
    "It becomes an underscore, so `thin-film` gives the one token `thin_film`.": "_",
    "It becomes a plus sign, so `thin-film` gives the one token `thin+film`.": "+",
}
_DIGITS = {
    "that has no letter in it": r"^[^a-z]*$",
    "that has a digit in it": r"\d",
    "that starts with a digit": r"^\d",
    "that ends with a digit": r"\d$",
}
_SAFE = _endings(*(("ss", *pair) for pair in combinations(["us", "is", "as", "os", "ns", "cs"], 2)))
_HISSING = _endings(("sses", "xes", "ches", "shes"), *combinations(["sses", "xes", "ches", "shes"], 3))
_ORDERS = {
    "alphabetical": lambda term, n: term,
    "the highest document frequency first, and equal ones alphabetically": lambda term, n: (-n, term),
    "the lowest document frequency first, and equal ones alphabetically": lambda term, n: (n, term),
    "the shortest term first, and equally long ones alphabetically": lambda term, n: (len(term), term),
    "the longest term first, and equally long ones alphabetically": lambda term, n: (-len(term), term),
}
VARIANTS = {
    "hyphens": list(_HYPHENS),
    "digits": list(_DIGITS),
    "shortest": [2, 1, 3, 4],
    "longest": [30, 14, 16, 18],
    "short": [3, 2, 4, 5],
    "safe": list(_SAFE),
    "hissing": list(_HISSING),
    "title_weight": [2, *np.arange(220, 396) / 100],
    "min_documents": [2, 1, 3, 4],
    "max_percent": [50, 60, 70, 80, 90],
    "order": list(_ORDERS),
    "count_power": [1, *np.arange(25, 91) / 100],
    "joint": [" ", "-", "_", ".", ":", "+"],
    "group_digits": [1, 4, 5, 6],
    "subgroup_digits": [2, 4, 5, 6, 7],
    "later_label": [1, *np.arange(20, 91) / 100],
    "mention": [1, *np.arange(20, 91) / 100],
    "penalty": [2, *np.arange(50, 181) / 100],
}
_LIBRARY = ["hfslab.text", "hfslab.hierarchy", "hfslab.selection", "sklearn"]


def _one_of_each(rng, *kinds):
    return rng.permutation([rng.choice(kind.split()) for kind in kinds]).tolist()


# P1.1
def _text(rng):
    words = _one_of_each(
        rng,
        "A a x",
        "of In IC",
        "LED gas Ion",
        "Cell cell, gate. (node) on/off user's in_use",
        "Thin-film lithium-ion state-of-the-art peer-to-peer",
        "- pre- -wise up--down",
        "2020 3.5 10-20 (12)",
        "5G 3D 4k",
        "CO2 MP3 IPv6",
        "microcontroller Superconducting",
        "photolithographic magnetoresistance",
        "electroluminescence poly-3-4-ethylenedioxythiophene-based",
    )
    return (" ".join([*words, words[0]]),)


def _kept(tokens, dropped=r"^[^a-z]*$", shortest=2, longest=30):
    return [token for token in tokens if not re.search(dropped, token) and shortest <= len(token) <= longest]


def _runs(text):
    return re.findall(r"[a-z\d]+(?:-[a-z\d]+)*", text.lower())


def _tokenize(text, *, hyphens, digits, shortest, longest):
    tokens = [token.replace("-", _HYPHENS[hyphens]) for token in _runs(text)]
    return _kept(tokens, _DIGITS[digits], shortest, longest)


def _matching(pattern):
    return lambda text: _kept(re.findall(pattern, text.lower()))


# P1.2
def _words(rng):
    kinds = (
        "its ads yes",
        "bits maps keys",
        "cells gates users",
        "glass process wireless",
        "apparatus status radius",
        "analysis synthesis chassis",
        "cameras antennas",
        "videos radios",
        "electrons antigens",
        "optics metrics",
        "batteries memories",
        "glasses processes",
        "indexes suffixes",
        "switches patches",
        "meshes flashes",
        "sensor signal anodes",
    )
    return (_one_of_each(rng, *kinds),)


def _by_rules(words, short=3, safe=("ss", "us", "is"), hissing=("sses", "xes", "ches", "shes"), ies="y"):
    rules = [(ending, ending) for ending in safe] + [("ies", ies)]
    rules += [(ending, ending[:-2]) for ending in hissing] + [("s", ""), ("", "")]

    def singular(word):
        old, new = next(rule for rule in rules if word.endswith(rule[0]))
        return word if len(word) <= short else word.removesuffix(old) + new

    return [singular(word) for word in words]


def _singulars(words, *, short, safe, hissing):
    return _by_rules(words, short, _SAFE[safe], _HISSING[hissing])


# P1.3
def _patent(rng):
    words = ["anode", "anodes", "battery", "batteries", "sensor", "with", "always", "towards"]
    title = ["Anodes", *rng.choice(words, 2)]
    return " ".join(title), " ".join(rng.choice(words, 7)) + ".", {"with", "always", "towards"}


def _weighed(title, abstract, terms_of, title_weight=2):
    in_title, in_abstract = Counter(terms_of(title)), Counter(terms_of(abstract))
    return {term: title_weight * in_title[term] + in_abstract[term] for term in in_title + in_abstract}


def _count_terms(
    title, abstract, stop_words, *, title_weight, hyphens, digits, shortest, longest, short, safe, hissing
):
    def terms_of(text):
        tokens = _tokenize(text, hyphens=hyphens, digits=digits, shortest=shortest, longest=longest)
        words = [word for word in tokens if word not in stop_words]
        return _singulars(words, short=short, safe=safe, hissing=hissing)

    return _weighed(title, abstract, terms_of, title_weight)


def _without(words, stop_words):
    return [word for word in words if word not in stop_words]


def _with_terms(terms_of, title_weight=2):
    return lambda title, abstract, stop: _weighed(
        title, abstract, lambda text: terms_of(_runs(text), stop), title_weight
    )


# P1.4 and P1.5
_TERMS = ["ion", "gate", "anode", "bus", "cell", "pixel", "sensor", "led", "io", "wafer"]


def _documents(rng, *, max_percent):
    # A term on each side of every limit: the practice limits need only a few documents for that.
    size = 6 if max_percent == 50 else 10
    documents = [{} for _ in range(size)]
    for term, n in zip(rng.permutation(_TERMS).tolist(), rng.permutation(size) + 1):
        for row in rng.permutation(size)[:n]:
            documents[row][term] = int(rng.integers(1, 4))
    return (documents,)


def _numbered(terms, start=0):
    return {term: column for column, term in enumerate(terms, start)}


def _frequency(documents):
    return Counter(term for document in documents for term in document)


def _between(frequency, low, high):
    return [term for term, n in frequency.items() if low <= n <= high]


def _build_vocabulary(documents, *, min_documents, max_percent, order):
    frequency = _frequency(documents)
    kept = _between(frequency, min_documents, max_percent * len(documents) / 100)
    return _numbered(sorted(kept, key=lambda term: _ORDERS[order](term, frequency[term])))


def _with_limits(low, high, frequency=_frequency, order=sorted, start=0):
    return lambda documents: _numbered(order(_between(frequency(documents), low, high(len(documents)))), start)


def _half(n):
    return n / 2


def _documents_and_vocabulary(rng):
    terms = rng.permutation(_TERMS[:5]).tolist()
    documents = [{term: int(rng.integers(2, 6)) for term in rng.permutation(terms).tolist()[:2]} for _ in "abc"]
    documents += [{terms[4]: 1}] * int(rng.integers(0, 2))
    return documents, dict(sorted(_numbered(terms[:4]).items()))


def _table(documents, terms):
    cells = [[document.get(term, 0) for term in terms] for document in documents]
    return np.array(cells, dtype=float).reshape(len(documents), len(terms))


def _count_matrix(documents, vocabulary, *, count_power):
    return sparse.csr_array(_table(documents, sorted(vocabulary, key=vocabulary.get)) ** count_power)


def _guessed_shape(documents, vocabulary):
    cells = _count_matrix(documents, vocabulary, count_power=1).tocoo()
    return sparse.csr_array((cells.data, (cells.row, cells.col)))


# P1.6 and P1.7
def _label(rng, *, joint):
    stem = rng.choice(["H01L", "H04N", "G06F", "A61K"])
    group = f"{stem} {rng.choice([3, 9, 27, 10, 101])}"
    whole = f"{group}/{rng.choice(['00', '18', '052', '1455'])}"
    # Only a whole symbol shows all of a variant.
    early = [stem[0], stem[:3], stem, group, group] if joint == " " else [group]
    return (str(rng.choice([*early, *[whole] * 6])),)


def _label_path(label, *, joint=" ", group_digits=1, subgroup_digits=2):
    stem, group, subgroup = re.fullmatch(r"(\w+)(?: (\d+))?(?:/(\d+))?", label).groups()
    path = tuple(stem[:end] for end in (1, 3, 4) if end <= len(stem))
    if group:
        path += (stem + joint + group.zfill(group_digits),)
    if subgroup:
        path += (f"{path[-1]}/{subgroup.ljust(subgroup_digits, '0')}",)
    return path


def _labels_and_level(rng):
    pool = ["H01L 27/18", "H01L 27/14", "H01L 9/00", "H04N 5/14", "G06F 3/01", "G06F 3", "H01L", "G"]
    labels = [rng.permutation(pool)[: rng.integers(1, 4)].tolist() for _ in range(3)]
    labels.insert(rng.integers(0, 3), ["H01L 27/18", "G06F 3/01", "H01L 27/14"])
    labels[-1] = ["G"] if rng.random() < 0.4 else labels[-1]
    return labels, int(rng.integers(1, 6))


def _reached(own, level, path_of=_label_path):
    return [name for label in own for name in path_of(label)[level - 1 : level]]


def _members(rows, order=sorted):
    classes = order(_frequency(rows))
    return classes, sparse.csr_array(_table(rows, classes))


def _membership(labels, level, *, later_label, joint, group_digits, subgroup_digits):
    path_of = partial(_label_path, joint=joint, group_digits=group_digits, subgroup_digits=subgroup_digits)
    rows = [
        dict.fromkeys(_reached(own, level, path_of), later_label)
        | dict.fromkeys(_reached(own[:1], level, path_of), 1)
        for own in labels
    ]
    return _members(rows)


def _with_classes(classes_of, order=sorted):
    return lambda labels, level: _members([dict.fromkeys(classes_of(own, level), 1) for own in labels], order)


# P1.8 and P1.9
def _two_matrices(rng):
    X, members = rng.integers(0, 4, (5, 3)), rng.integers(0, 2, (5, 2))
    X[0, 0], members[0, 0] = 1, 1
    return sparse.csr_array(X), sparse.csr_array(members)


def _class_counts(X, members, *, mention):
    present = np.where(X.toarray() == 1, mention, X.toarray() > 1)
    return present.T @ members.toarray(), members.toarray().sum(axis=0)


def _counts_and_column(rng):
    # A term's counts in a class all differ, and the sizes share no factor, so that no scores tie.
    sizes = rng.permutation([11, 17, 31])
    counts = np.column_stack([rng.permutation(size)[:5] for size in sizes])
    return counts, sizes, _TERMS[:5], int(rng.integers(0, 3)), int(rng.integers(2, 4))


def _others(counts, sizes, column):
    return np.delete(counts, column, axis=1).sum(axis=1) / np.delete(sizes, column).sum()


def _marking(outside=_others, penalty=2, sign=-1):
    def markers(counts, sizes, terms, column, n):
        scores = counts[:, column] / sizes[column] - penalty * outside(counts, sizes, column)
        return dict(sorted(zip(terms, scores), key=lambda pair: sign * pair[1])[:n])

    return markers


def _markers(counts, sizes, terms, column, n, *, penalty):
    return _marking(penalty=penalty)(counts, sizes, terms, column, n)


EXERCISES = {
    "P1.1": Function(
        reference=_tokenize,
        case=_text,
        example=("A thin-film 5G antenna (12), pre- or post-CO2.",),
        forbidden=_LIBRARY,
        mistakes={
            "You split words at their hyphens. `thin-film` is one token.": _matching(r"[a-z\d]+"),
            "A hyphen belongs to a token only if it has a letter or digit on each side.": _matching(
                r"[a-z\d-]+"
            ),
            "A token may have several hyphens. Use `*` after the group, not `?`.": _matching(
                r"[a-z\d]+(?:-[a-z\d]+)?"
            ),
            "You lose the digits, so `5g` and `co2` are spoilt.": _matching(r"[a-z]+(?:-[a-z]+)*"),
            r"`\w` also matches an underscore. Write `[a-z0-9]`.": _matching(r"\w+(?:-\w+)*"),
            "Plain brackets make `findall` return only what is inside them. Open yours with `(?:`.": _matching(
                r"[a-z\d]+(-[a-z\d]+)*"
            ),
            "`split` leaves the punctuation on the words. Use `re.findall`.": lambda text: _kept(
                text.lower().split()
            ),
            "Numbers such as `2020` have no letter, and must go.": lambda text: _kept(_runs(text), "^$"),
            "`10-20` has no letter either, though `isdigit` is False for it.": lambda text: _kept(
                _runs(text), r"^\d+$"
            ),
            "Tokens of one character must go.": lambda text: _kept(_runs(text), shortest=1),
            "A token of exactly two characters stays.": lambda text: _kept(_runs(text), shortest=3),
            "Tokens of over 30 characters must go.": lambda text: _kept(_runs(text), longest=99),
            "Your capital letters are lost. Put the text in lower case before you search it.": lambda text: (
                _kept(re.findall(r"[a-z\d]+(?:-[a-z\d]+)*", text))
            ),
        },
        hints=[
            "One run is `[a-z0-9]+`. A token is one run, and then none or more of: a hyphen and another run.",
            'That is `"[a-z0-9]+(?:-[a-z0-9]+)*"`. Find them all first, and then drop some in a loop.',
            '`re.search("[a-z]", token)` is true if the token has a letter.',
        ],
    ),
    "P1.2": Function(
        reference=_singulars,
        case=_words,
        example=(["its", "glass", "memories", "switches", "indexes", "anodes", "pixel"],),
        forbidden=_LIBRARY,
        mistakes={
            "A word of exactly three characters stays as it is too.": lambda words: _by_rules(words, short=2),
            "Only words of up to three characters are too short. `bits` has four.": lambda words: _by_rules(
                words, short=4
            ),
            "Words such as `glass` and `status` lost their `s`. Rule 1 comes first.": lambda words: _by_rules(
                words, safe=()
            ),
            "`ies` goes, but a `y` must take its place.": lambda words: _by_rules(words, ies=""),
            "`switches` loses two letters. Rule 3 must come before rule 4.": lambda words: _by_rules(
                words, hissing=()
            ),
            "Only the four endings of rule 3 lose `es`. `gates` loses just its `s`.": lambda words: _by_rules(
                words, hissing=("es",)
            ),
            "`glasses` went through two rules. Use `elif`, so that only the first one applies.": lambda words: [
                new[:-1] if old.endswith("sses") else new for old, new in zip(words, _by_rules(words))
            ],
            "You left out the words that no rule changes. Return one word for each.": lambda words: _by_rules(
                [word for word in words if word.endswith("s")]
            ),
        },
        hints=[
            "Loop over the words, with one `if`, `elif`, `elif`, `else` chain, and append one word each time.",
            '`word[:-3] + "y"` is rule 2. `word.removesuffix("s")` changes only a word that ends in s.',
        ],
    ),
    "P1.3": Function(
        reference=_count_terms,
        case=_patent,
        example=("Anodes", "This anode coats batteries.", {"this"}),
        forbidden=_LIBRARY,
        mistakes={
            "The title's terms count 1. Each occurrence there should count 2.": _with_terms(
                lambda words, stop: _by_rules(_without(words, stop)), title_weight=1
            ),
            "You took singulars first, so `always` became `alway` and slipped past the stop list.": _with_terms(
                lambda words, stop: _without(_by_rules(words), stop)
            ),
            "The stop words are still there.": _with_terms(lambda words, stop: _by_rules(words)),
            "Plurals are counted apart. Pass the words through `singulars`.": _with_terms(_without),
            "A term that is repeated in one text counts each time.": _with_terms(
                lambda words, stop: set(_by_rules(_without(words, stop)))
            ),
        },
        hints=[
            "Both texts get the same treatment, so loop over `[(title, 2), (abstract, 1)]`.",
            "`[word for word in tokenize(text) if word not in stop_words]` is ready for `singulars`.",
        ],
    ),
    "P1.4": Function(
        reference=_build_vocabulary,
        case=_documents,
        example=(
            [{"ion": 5, "cell": 1, "use": 1}, {"ion": 1, "anode": 1, "use": 2}, {"anode": 2, "use": 1}]
            + [{"ion": 1, "use": 1}, {"use": 1}, {"use": 3}],
        ),
        forbidden=_LIBRARY,
        mistakes={
            "You added up the counts. A document adds 1 to a term's frequency, however often it uses it.": (
                _with_limits(2, _half, lambda documents: sum(map(Counter, documents), Counter()))
            ),
            "A term in exactly two documents stays: use `>=`.": _with_limits(3, _half),
            "A term in a single document must go.": _with_limits(1, _half),
            "A term in exactly half of the documents stays: use `<=`.": _with_limits(2, lambda n: n / 2 - 0.1),
            "Terms in more than half of the documents must go.": _with_limits(2, lambda n: n),
            "Those are the right terms. Sort them before you number them.": _with_limits(2, _half, order=list),
            "Columns are numbered from 0.": _with_limits(2, _half, start=1),
            "Your numbers have gaps. Drop terms first, and number those that are left.": lambda documents: {
                term: column
                for term, column in _numbered(sorted(_frequency(documents))).items()
                if term in _with_limits(2, _half)(documents)
            },
        },
        hints=[
            "Looping over a dict gives each of its keys once. Add 1 to a `Counter` for each.",
            "Make the sorted list of the terms to keep. `enumerate` then pairs each with its number.",
        ],
    ),
    "P1.5": Function(
        reference=_count_matrix,
        case=_documents_and_vocabulary,
        example=([{"ion": 3, "rare": 1}, {"anode": 2, "ion": 1}, {}], {"anode": 0, "ion": 1}),
        forbidden=_LIBRARY,
        mistakes={
            "An empty last row or column is missing. Pass `shape=`.": _guessed_shape,
            "Your cells hold 1. They should hold the counts.": lambda documents, vocabulary: _count_matrix(
                documents, vocabulary, count_power=1
            ).sign(),
            "A term's column is `vocabulary[term]`, not its place among the dict's keys.": (
                lambda documents, vocabulary: _table(documents, list(vocabulary))
            ),
        },
        hints=[
            "`for row, document in enumerate(documents)`, and inside it `for term, count in document.items()`.",
            "If the term is in the vocabulary, append to all three lists. Its column is `vocabulary[term]`.",
        ],
    ),
    "P1.6": Function(
        reference=_label_path,
        case=_label,
        example=("G06F 3/01",),
        cases=30,
        forbidden=_LIBRARY,
        points=1,
        mistakes={
            "A label that stops early has a shorter path. Do not repeat its last class.": lambda label: (
                _label_path(label) + (label,) * 5
            )[:5],
            "The group's number is not always two digits long. Cut at the slash.": lambda label: tuple(
                label[:7] if level == 4 else name for level, name in enumerate(_label_path(label), 1)
            ),
            "Each name includes its ancestors: `H01`, not `01`.": lambda label: tuple(
                re.findall(r"[A-Z]|\d+", label)
            ),
            "A label such as `H01L 27` has no slash, but it does reach the group.": lambda label: _label_path(
                label if "/" in label else label[:4]
            ),
        },
        hints=[
            "`label[:1]`, `label[:3]` and `label[:4]` are the first three names, if the label is that long.",
            'There is a group if the label has a space, and it is `label.split("/")[0]`. A slash means a subgroup.',
        ],
    ),
    "P1.7": Function(
        reference=_membership,
        case=_labels_and_level,
        example=([["H01L 27/18", "H01L 27/14"], ["H04N 5/14", "G06F 3/01"], ["G"]], 2),
        forbidden=_LIBRARY,
        points=3,
        mistakes={
            "A document is in one class twice, because SciPy adds up repeated cells. Use a set.": (
                lambda labels, level: _members([Counter(_reached(own, level)) for own in labels])
            ),
            "You used only each document's first label.": _with_classes(
                lambda own, level: _reached(own[:1], level)
            ),
            "A label that stops above this level gives no class here. Pass over it.": _with_classes(
                lambda own, level: [_label_path(label)[:level][-1] for label in own]
            ),
            "You are one level too deep. Level 1 is position 0 of the path.": _with_classes(
                lambda own, level: _reached(own, level + 1)
            ),
            "A label whose path has exactly `level` names does reach this level.": _with_classes(
                lambda own, level: _reached([label for label in own if len(_label_path(label)) > level], level)
            ),
            "Sort the classes before you give them their columns.": _with_classes(_reached, order=list),
            "A document with no class here still has a row. Pass `shape=`.": lambda labels, level: (
                _with_classes(_reached)(labels[:-1] if not _reached(labels[-1], level) else labels, level)
            ),
        },
        hints=[
            "First collect a set of `(row, class)` pairs. A path reaches the level if `len(path) >= level`.",
            "The sorted classes come from those pairs, and `classes.index(name)` is a class's column.",
            "Then build the matrix as in step 5, with a 1 for each pair.",
        ],
    ),
    "P1.8": Function(
        reference=_class_counts,
        case=_two_matrices,
        example=(sparse.csr_array([[3, 0], [1, 2], [0, 1]]), sparse.csr_array([[1, 0], [0, 1], [1, 1]])),
        forbidden=_LIBRARY,
        mistakes={
            "You counted occurrences. Turn `X` into ones first, so that a document counts once.": (
                lambda X, members: (X.T @ members, members.sum(axis=0))
            ),
            "Your counts are classes by terms. Put the terms first: `present.T @ members`.": (
                lambda X, members: (members.T @ X.sign(), members.sum(axis=0))
            ),
            "Your sizes have a number for each document. Add down the columns, with `axis=0`.": (
                lambda X, members: (X.sign().T @ members, members.sum(axis=1))
            ),
            "A product of two True-or-False matrices is True or False. Use `.astype(float)` first.": (
                lambda X, members: ((X.T @ members).sign(), members.sum(axis=0))
            ),
            "A class's size is its number of documents. Add up `members`, not the counts.": (
                lambda X, members: (X.sign().T @ members, (X.sign().T @ members).sum(axis=0))
            ),
        },
        hints=[
            "`(X > 0).astype(float)` is sparse too, with a 1 for each term that a document contains.",
            "The product of two sparse matrices is sparse, and `.toarray()` makes it an ordinary array.",
        ],
    ),
    "P1.9": Function(
        reference=_markers,
        case=_counts_and_column,
        example=(np.array([[8, 1], [9, 18], [3, 0]]), np.array([10, 20]), ["anode", "use", "ion"], 0, 2),
        forbidden=_LIBRARY,
        mistakes={
            "Your outside includes the class itself. Take its count and its size away.": _marking(
                lambda counts, sizes, column: counts.sum(axis=1) / sizes.sum()
            ),
            "You took the class's count away, but not its size.": _marking(
                lambda counts, sizes, column: (counts.sum(axis=1) - counts[:, column]) / sizes.sum()
            ),
            "Add up the other classes' counts and sizes, and divide once. You averaged their shares.": _marking(
                lambda counts, sizes, column: np.delete(counts / sizes, column, axis=1).mean(axis=1)
            ),
            "The outside share counts twice.": _marking(penalty=1),
            "Those are the worst terms. `np.argsort` starts from the lowest, so sort `-scores`.": _marking(
                sign=1
            ),
        },
        hints=[
            "`counts[:, column]` is every term's count in the class. The others' is `counts.sum(axis=1)` less that.",
            "`np.argsort(-scores)[:n]` gives the rows of the n highest scores.",
        ],
    ),
    "P1.10": Investigation(
        hints=[
            "Each row of `members` is a patent. Count the cells in it that are above zero.",
            "`(members > 0).sum(axis=1) > 1` is True for a patent in several classes, and its mean is their share.",
        ]
    ),
}
