"""Project 2: the paper's method. The mistakes are those of the practice settings."""

import numpy as np

from hfslab.exercises import Function, Investigation

_GRAINS = {"9 decimals": 1e-9} | {
    f"the nearest multiple of {n / 100_000:.5f}": n / 100_000 for n in range(31, 100)
}
_TIES = {
    "the earlier column": lambda column: column,
    "the later column": lambda column: -column,
    "an even column before an odd one, and then to the earlier": lambda column: (column % 2, column),
    "an odd column before an even one, and then to the later": lambda column: (-(column % 2), -column),
}
_TURNS = {
    "the deepest level first, then upwards": lambda level, quota: -level,
    "the top level first, then downwards": lambda level, quota: level,
    "the largest quota first, and of equal quotas the deeper level": lambda level, quota: (-quota, -level),
    "the smallest quota first, and of equal quotas the deeper level": lambda level, quota: (quota, -level),
}
VARIANTS = {
    "smoothing": [1, *np.arange(20, 91) / 100],
    "rounding": list(_GRAINS),
    "tie": list(_TIES),
    "weight_power": [1, *np.arange(30, 76) / 100, *np.arange(130, 176) / 100],
    "turns": list(_TURNS),
    "blend": [0, *np.arange(15, 86) / 100],
    "score_power": [1, *np.arange(120, 196) / 100],
    "lift": [0, *np.arange(15, 96) / 100],
    "length_power": [1, *np.arange(20, 91) / 100],
    "credit_power": [1, *np.arange(120, 251) / 100],
    "zero_cost": [0, *np.arange(10, 91) / 100],
}
_PRACTICE = {"rounding": "9 decimals", "tie": "the earlier column"}
_LIBRARY = ["hfslab.selection", "hfslab.weighting", "hfslab.evaluation"]


# P2.1
def _class_counts(rng):
    sizes = rng.integers(4, 17, rng.integers(2, 5))
    return rng.integers(0, sizes, (len(sizes) + rng.integers(1, 3), len(sizes))), sizes


def _parts(p):
    return -p * np.log2(p)


def _hp_scores(counts, sizes, *, smoothing):
    return _parts((counts + smoothing) / (sizes + smoothing)).sum(axis=1)


# P2.2
def _tied_scores(rng, *, rounding):
    if _GRAINS[rounding] < 1e-6:
        # More than 16 scores, because NumPy's default sort may keep the ties of a shorter array in order.
        scores = rng.integers(1, 7, 20) / 10 + rng.integers(0, 3, 20) * 1e-15
        scores[rng.integers(0, 20, 3)] += 1e-5
    else:
        scores = 1 + rng.integers(0, 300, 14) / 100_000 + 0.000003
    k = rng.choice([0, 7, 8, 9, 10, 11, 12, 20]) if _GRAINS[rounding] < 1e-6 else rng.integers(8, 14)
    return scores, int(k), rng.permutation(len(scores))[: rng.integers(0, 4)].tolist()


def _best_terms(scores, k, taken, *, rounding, tie):
    rounded = np.round(scores / _GRAINS[rounding])
    free = set(range(len(scores))) - set(taken)
    return sorted(free, key=lambda column: (rounded[column], _TIES[tie](column)))[:k]


def _first_free(order, k, taken):
    return [column for column in order if column not in taken][:k]


# P2.3
def _weights(rng):
    levels = rng.permutation([1, 2, 3, 4, 5])[: rng.integers(3, 6)].tolist()
    if rng.random() < 0.5:
        # Weights of 1 and 6 never lose the same by rounding, so only equal weights tie.
        return dict(zip(levels, [1, 1, 6, 1, 1])), 360 * int(rng.integers(1, 4)) + 3
    while True:
        weights, k = rng.choice(np.arange(1, 40), len(levels), replace=False), int(rng.integers(100, 1000))
        remainders = k * weights % weights.sum()
        if remainders.all() and len(set(remainders)) == len(levels):
            return dict(zip(levels, weights.tolist())), k


def _by_remainder(weights, k, first):
    exact = {level: round(k * weight / sum(weights.values()), 9) for level, weight in weights.items()}
    queue = sorted(weights, key=lambda level: first(level, round(exact[level] % 1, 9)))
    lucky = queue[: k - sum(map(int, exact.values()))]
    return {level: int(exact[level]) + (level in lucky) for level in weights}


def _share_out(weights, k, *, weight_power):
    powered = {level: weight**weight_power for level, weight in weights.items()}
    return _by_remainder(powered, k, lambda level, lost: (-lost, -level))


def _each_rounded(rounder):
    return lambda weights, k: {a: rounder(k * w / sum(weights.values())) for a, w in weights.items()}


# P2.4 and P2.5
def _levels(rng):
    # The levels mostly agree on the terms, as real ones do, so they compete for the same columns.
    quality = rng.permutation(8) / 4
    scores = {a: (a + quality + rng.permutation(8) / 23).round(2) for a in (1, 2, 3)}
    levels = rng.permutation([1, 2, 3])[: rng.integers(2, 4)].tolist()
    return scores, dict(zip(levels, rng.permutation([2, 3, 6]).tolist())), int(rng.integers(4, 7))


def _in_turn(scores, quota, levels, **rule):
    chosen = {}
    for level in levels:
        columns = _best_terms(scores[level], quota[level], list(chosen), **rule)
        chosen |= {column: scores[level][column] for column in columns}
    return chosen


def _proportional(scores, weights, k, *, turns, blend, weight_power, rounding, tie):
    quota = _share_out(weights, k, weight_power=weight_power)
    levels = sorted(quota, key=lambda level: _TURNS[turns](level, quota[level]))
    blended = {level: own + blend * scores[max(scores)] for level, own in scores.items()}
    return _in_turn(blended, quota, levels, rounding=rounding, tie=tie)


def _ordered_by(order):
    return lambda scores, weights, k: _in_turn(
        scores, _share_out(weights, k, weight_power=1), order(weights), **_PRACTICE
    )


def _never_skipping(scores, weights, k):
    quota, chosen = _share_out(weights, k, weight_power=1), {}
    for level in sorted(quota, reverse=True):
        chosen |= _in_turn(scores, quota, [level], **_PRACTICE)
    return chosen


def _weighted_summed(scores, weights, k, *, score_power, rounding, tie):
    total = np.sum([weight * scores[level] ** score_power for level, weight in weights.items()], axis=0)
    return {column: total[column] for column in _best_terms(total, k, [], rounding=rounding, tie=tie)}


def _reweighted(change):
    return lambda scores, weights, k: _weighted_summed(
        scores, change(scores, weights), k, score_power=1, **_PRACTICE
    )


# P2.6
def _documents_and_classes(rng):
    counts = rng.integers(0, 4, (4, 3)) * (rng.random((4, 3)) < 0.7)
    counts[0] = [2, 0, 0]
    counts[1] *= rng.random() < 0.6
    return rng.integers(1, 5, (2, 4)), rng.permutation(counts)


def _icf(counts, classes, lift=0, unused=0):
    using = np.count_nonzero(counts, axis=1)
    return np.array([np.log(classes / n + lift) if n else unused for n in using])


def _tficf(X, counts, *, lift):
    return X * _icf(counts, counts.shape[1], lift)


# P2.7
def _rows_and_labels(rng):
    weighted = rng.integers(1, 7, (4, 3)) * (rng.random((4, 1)) < 0.75)
    weighted[0] = rng.integers(1, 7, 3)
    return weighted.astype(float), [
        rng.permutation(list("ABC"))[:n].tolist() for n in rng.permutation([1, 1, 2, 3])
    ]


def _repeated(rows, labels):
    return np.repeat(rows, [len(own) for own in labels], axis=0), [label for own in labels for label in own]


def _divided(rows, by):
    return rows / np.where(by > 0, by, 1)


def _make_vectors(weighted, labels, *, length_power):
    return _repeated(
        _divided(weighted, np.linalg.norm(weighted, axis=1, keepdims=True) ** length_power), labels
    )


def _without_zero_vectors(weighted, labels):
    kept = np.flatnonzero(weighted.any(axis=1))
    return _make_vectors(weighted[kept], [labels[row] for row in kept], length_power=1)


# P2.8 and P2.9
def _two_paths(rng, *, credit_power):
    truth = rng.choice(list("abc"), rng.integers(3, 6)).tolist()
    predicted = [*truth, "a", "b"][: rng.integers(2, 6)]
    # A credit of 0 or 1 is the same to any power, so a variant is tried on near misses alone.
    if (turn := rng.choice([0, 1, 1, 2, 2, 3, 4] if credit_power == 1 else [1, 2])) < len(predicted):
        predicted[turn] = "x"
    return tuple(truth), tuple(predicted)


def _matched(truth, predicted):
    return int(np.cumprod([a == b for a, b in zip(truth, predicted)]).sum())


def _credit(truth, predicted, *, credit_power):
    return (_matched(truth, predicted) / len(truth)) ** credit_power


def _predictions(rng, *, zero_cost):
    truth = [tuple(rng.choice(list("ab"), 3).tolist()) for _ in range(rng.integers(5, 8))]
    if not zero_cost and rng.random() < 0.15:
        return truth, [None] * len(truth)
    predicted = [(*path[:turn], "x", "x", "x")[:3] for path, turn in zip(truth, rng.integers(0, 4, 7))]
    predicted[:3] = None, truth[1], (truth[2][0], "x", "x")
    order = rng.permutation(len(truth))
    return [truth[i] for i in order], [predicted[i] for i in order]


def _four_metrics(truth, predicted, *, zero_cost, credit_power):
    pairs = [(t, p) for t, p in zip(truth, predicted) if p is not None]
    right = sum(t == p for t, p in pairs)
    below = len(pairs) + zero_cost * (len(truth) - len(pairs)) if pairs else np.nan
    return {
        "accuracy": right / below,
        "hierarchical_accuracy": sum(_credit(t, p, credit_power=credit_power) for t, p in pairs) / below,
        "coverage": len(pairs) / len(truth),
        "recall": right / len(truth),
    }


def _changed(change):
    def mistake(truth, predicted):
        metrics = _four_metrics(truth, predicted, zero_cost=0, credit_power=1)
        return metrics | change(metrics)

    return mistake


def _over_all(*keys):
    return _changed(lambda metrics: {key: metrics[key] * metrics["coverage"] for key in keys})


_TWO_LEVELS = {1: np.array([0.1, 0.9, 0.4]), 2: np.array([1.0, 1.5, 2.0])}

EXERCISES = {
    "P2.1": Function(
        reference=_hp_scores,
        case=_class_counts,
        example=(np.array([[1, 0], [3, 0], [1, 3]]), np.array([3, 7])),
        forbidden=_LIBRARY,
        mistakes={
            "That is the natural logarithm. The formula uses base 2: `np.log2`.": lambda n, sizes: (
                _hp_scores(n, sizes, smoothing=1) * np.log(2)
            ),
            "The sign is wrong. The logarithms are negative, so the formula starts with a minus.": (
                lambda n, sizes: -_hp_scores(n, sizes, smoothing=1)
            ),
            "You have one number for each class. Add along each row, with `axis=1`.": lambda n, sizes: _parts(
                (n + 1) / (sizes + 1)
            ).sum(axis=0),
            "You added up the whole table. `axis=1` leaves one sum for each term.": lambda n, sizes: _hp_scores(
                n, sizes, smoothing=1
            ).sum(),
            "The smoothing is missing, and 0 has no logarithm. Add it above and below.": lambda n, sizes: (
                _hp_scores(n, sizes, smoothing=0)
            ),
            "Brackets are missing. Python divides before it adds, so write `(counts + 1) / (sizes + 1)`.": (
                lambda n, sizes: _parts(n + 1 / sizes + 1).sum(axis=1)
            ),
            "The smoothing is missing from the class sizes.": lambda n, sizes: _parts((n + 1) / sizes).sum(
                axis=1
            ),
            "Your shares add up to 1. Here each count is divided by the size of its own class.": (
                lambda n, sizes: _parts((n + 1) / (n + 1).sum(axis=1, keepdims=True)).sum(axis=1)
            ),
        },
        hints=[
            "First make `p`, a table with the shape of `counts`. It is one division.",
            "`p * np.log2(p)` has that shape too. Add along its rows, and change the sign.",
        ],
    ),
    "P2.2": Function(
        reference=_best_terms,
        case=_tied_scores,
        example=(np.array([0.5, 0.2, 0.1, 0.2, 0.9]), 3, [2]),
        forbidden=_LIBRARY,
        points=2,
        mistakes={
            "Scores that differ only by a rounding error must tie. Round them before you sort.": (
                lambda scores, k, taken: _first_free(np.argsort(scores, kind="stable"), k, taken)
            ),
            "You kept the highest scores. Lower is better.": lambda scores, k, taken: _best_terms(
                -scores, k, taken, **_PRACTICE
            ),
            "Your list has columns that were already taken.": lambda scores, k, taken: _best_terms(
                scores, k, [], **_PRACTICE
            ),
            "Your list is short. Drop the taken columns first, and only then cut at k.": (
                lambda scores, k, taken: _first_free(_best_terms(scores, k, [], **_PRACTICE), k, taken)
            ),
            "Those are the right columns, but they must come best first.": lambda scores, k, taken: sorted(
                _best_terms(scores, k, taken, **_PRACTICE)
            ),
            "Those are the scores. Return their columns: `np.argsort` gives positions.": (
                lambda scores, k, taken: scores[_best_terms(scores, k, taken, **_PRACTICE)].tolist()
            ),
            'Your ties are in no fixed order. `np.argsort` keeps them in order only with `kind="stable"`.': (
                lambda scores, k, taken: _first_free(np.argsort(scores.round(9)), k, taken)
            ),
        },
        hints=[
            "`np.argsort` gives the positions that would sort an array, from the lowest value up.",
            'Round first. Then `np.argsort(rounded, kind="stable")` leaves tied columns in their order.',
            "Go through that order, keep the columns that are not in `taken`, and cut the list at k.",
        ],
    ),
    "P2.3": Function(
        reference=_share_out,
        case=_weights,
        example=({5: 46, 4: 37, 3: 17}, 10),
        forbidden=_LIBRARY,
        points=2,
        mistakes={
            "You rounded each share to the nearest number, so the quotas do not always add up to k.": (
                _each_rounded(round)
            ),
            "You rounded down, but the spare terms still have to be handed out.": _each_rounded(int),
            "Nearly. When two levels lose the same, the deeper one gets the term: level 5 before level 4.": (
                lambda weights, k: _by_remainder(weights, k, lambda level, lost: (-lost, level))
            ),
            "Nearly. Your ties follow the order of the dict. They must go to the deeper level.": (
                lambda weights, k: _by_remainder(weights, k, lambda level, lost: -lost)
            ),
            "The spare terms went to the smallest remainders. They go to the largest.": (
                lambda weights, k: _by_remainder(weights, k, lambda level, lost: (lost, -level))
            ),
            "The spare terms go to the largest remainders, not to the largest weights.": (
                lambda weights, k: _by_remainder(weights, k, lambda level, lost: (-weights[level], -level))
            ),
        },
        hints=[
            "A level's exact share is `k * weight / sum(weights.values())`, and `int` rounds it down.",
            "Keep what each level lost in a second dict. The number of spare terms is k less the quotas.",
            "Tuples sort by their first item, then their second. Sort `(lost, level)` pairs in reverse.",
        ],
    ),
    "P2.4": Function(
        reference=_proportional,
        case=_levels,
        example=(_TWO_LEVELS, {1: 1, 2: 1}, 2),
        forbidden=_LIBRARY,
        points=2,
        mistakes={
            "Your top level goes first. The deepest level has the highest number.": _ordered_by(sorted),
            "Your levels go in the order of the dict's keys. Sort them first.": _ordered_by(list),
            "Two levels took the same term, so you have fewer than k. Tell `best_terms` what is taken.": (
                _never_skipping
            ),
            "The weights are not yet quotas. Turn them into quotas with `share_out`.": (
                lambda scores, weights, k: _in_turn(scores, weights, sorted(weights, reverse=True), **_PRACTICE)
            ),
        },
        hints=[
            "Start with the quotas and an empty dict. `sorted(quota, reverse=True)` is the deepest level first.",
            "`list(chosen)` is the columns taken so far. Pass it to `best_terms`, and add each column that you get.",
        ],
    ),
    "P2.5": Function(
        reference=_weighted_summed,
        case=_levels,
        example=(_TWO_LEVELS, {1: 2, 2: 1}, 2),
        forbidden=_LIBRARY,
        mistakes={
            "You added the scores without their weights.": _reweighted(lambda s, w: dict.fromkeys(w, 1)),
            "You scaled the weights to add up to 1. Use them as they are given.": _reweighted(
                lambda s, w: {level: w[level] / sum(w.values()) for level in w}
            ),
            "A level that `weights` leaves out must add nothing. You gave it a weight of 1.": _reweighted(
                lambda s, w: dict.fromkeys(s, 1) | w
            ),
            "Only your last level counts. Add to the total with `+=`.": _reweighted(
                lambda s, w: dict([list(w.items())[-1]])
            ),
        },
        hints=[
            "Loop over the levels of `weights`, and add `weights[level] * scores[level]` to a running total.",
            "The total is an array with a number for each term. Nothing is taken yet, so pass `[]` to `best_terms`.",
        ],
    ),
    "P2.6": Function(
        reference=_tficf,
        case=_documents_and_classes,
        example=(np.array([[3, 1, 2]]), np.array([[4, 0], [1, 2], [0, 0]])),
        forbidden=_LIBRARY,
        points=2,
        mistakes={
            "A term that no class uses has an infinite weight. It must weigh 0.": lambda X, counts: (
                X * _icf(counts, counts.shape[1], unused=np.inf)
            ),
            "`np.nan_to_num` makes infinity a huge number, not 0. Use `np.where`.": lambda X, counts: (
                X * _icf(counts, counts.shape[1], unused=np.finfo(float).max)
            ),
            "You avoided dividing by zero, but a term that no class uses must weigh 0.": lambda X, counts: (
                X * _icf(counts, counts.shape[1], unused=np.log(counts.shape[1]))
            ),
            "That is base 2. TFICF uses the natural logarithm: `np.log`.": lambda X, counts: (
                _tficf(X, counts, lift=0) / np.log(2)
            ),
            "`len(counts)` is the number of terms. The classes are its columns: `counts.shape[1]`.": (
                lambda X, counts: X * _icf(counts, len(counts))
            ),
            "You added up the documents. Count the classes whose count is above zero.": lambda X, counts: (
                X * np.where(counts.any(axis=1), np.log(counts.shape[1] / counts.sum(axis=1)), 0)
            ),
            "That is the ICF alone. Multiply the counts in `X` by it.": lambda X, counts: _icf(
                counts, counts.shape[1]
            ),
        },
        hints=[
            "`counts > 0` is a table of True and False. Summing along its rows counts each term's classes.",
            "Divide by `np.maximum(using, 1)`, which is never zero. Then set the factor to 0 where `using == 0`.",
            "You now have a factor for each term, and `X * factor` broadcasts it over the documents.",
        ],
    ),
    "P2.7": Function(
        reference=_make_vectors,
        case=_rows_and_labels,
        example=(np.array([[3.0, 4.0], [0.0, 0.0]]), [["B", "A"], ["C"]]),
        points=2,
        mistakes={
            "A zero vector turned into NaN, because 0 / 0 is no number. Divide those rows by 1.": (
                lambda rows, labels: _repeated(rows / np.linalg.norm(rows, axis=1, keepdims=True), labels)
            ),
            "You dropped the zero vectors. Keep them, or coverage will always be 100%.": _without_zero_vectors,
            "The rows are repeated correctly, but not yet divided by their lengths.": _repeated,
            "You divided by the row's sum. Its length is the square root of the sum of its squares.": (
                lambda rows, labels: _repeated(_divided(rows, rows.sum(axis=1, keepdims=True)), labels)
            ),
            "You scaled the columns. A document is a row: use `axis=1`.": lambda rows, labels: _repeated(
                _divided(rows, np.linalg.norm(rows, axis=0)), labels
            ),
            "You kept only each document's first label. Every label gets a vector.": lambda rows, labels: (
                _make_vectors(rows, [own[:1] for own in labels], length_power=1)
            ),
        },
        hints=[
            "Scale first. `np.linalg.norm(weighted, axis=1, keepdims=True)` is a column of the rows' lengths.",
            "`np.where(lengths > 0, lengths, 1)` is safe to divide by.",
            "Collect a row number and a label for every pair, in two lists. `scaled[rows]` then repeats the rows.",
        ],
    ),
    "P2.8": Function(
        reference=_credit,
        case=_two_paths,
        example=(("H", "H01", "H01L", "H01L 27"), ("H", "H01", "H01M", "H01M 10")),
        forbidden=_LIBRARY,
        mistakes={
            "You count levels that agree below a difference. Stop at the first one, with `break`.": (
                lambda truth, predicted: sum(a == b for a, b in zip(truth, predicted)) / len(truth)
            ),
            "Not every path has five levels. Divide by the length of the true one.": (
                lambda truth, predicted: _matched(truth, predicted) / 5
            ),
            "Divide by the length of the true path, not of the predicted one.": (
                lambda truth, predicted: _matched(truth, predicted) / len(predicted)
            ),
            "That is the number of levels. Return it as a share of the true path's levels.": _matched,
        },
        hints=[
            "`zip(truth, predicted)` walks down both paths together, and stops at the end of the shorter.",
            "Count 1 for each pair that is equal, and `break` at the first that is not.",
        ],
    ),
    "P2.9": Function(
        reference=_four_metrics,
        case=_predictions,
        example=([("H", "H01"), ("H", "H01"), ("G", "G06")], [("H", "H01"), ("H", "H04"), None]),
        forbidden=_LIBRARY,
        points=2,
        mistakes={
            "Your accuracy is divided by all the vectors, which is recall. Divide by the covered ones.": (
                _over_all("accuracy")
            ),
            "Hierarchical accuracy is divided by the covered vectors too, not by all of them.": _over_all(
                "hierarchical_accuracy"
            ),
            "Your recall is the accuracy again. Divide the right predictions by all the vectors.": _changed(
                lambda metrics: {"recall": np.nan_to_num(metrics["accuracy"])}
            ),
            "Nearly. With no covered vector, the two accuracies are `np.nan`, not 0.": _changed(
                lambda metrics: {key: np.nan_to_num(value) for key, value in metrics.items()}
            ),
            "Nearly. With no covered vector, recall is 0: none of all the vectors is right.": _changed(
                lambda metrics: {"recall": metrics["accuracy"] * metrics["coverage"]}
            ),
        },
        hints=[
            "Keep three running totals: vectors covered, vectors exactly right, and credit earned.",
            "Skip a pair whose prediction `is None`. Divide only at the end, and test for 0 covered first.",
        ],
    ),
    "P2.10": Investigation(
        points=2,
        hints=[
            "Write a function with the arguments of `weighted_summed`, and pass it to `run_setting` with `alike`.",
            "`np.where(X.getnnz(axis=0) < 3, np.inf, scores[level])` is one level's scores with the rare terms barred.",
        ],
    ),
}
