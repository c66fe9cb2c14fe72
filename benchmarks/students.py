"""Invented submissions of project 2: two sets of right answers, written from the handout alone.

Both are model-written. One is in loops and the other in NumPy.
"""

from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

import nbformat
from nbformat import NotebookNode

_TIES = {
    "the earlier column": "c",
    "the later column": "-c",
    "an even column before an odd one, and then to the earlier": "(c % 2, c)",
    "an odd column before an even one, and then to the later": "(1 - c % 2, -c)",
}
_TURNS = {
    "the deepest level first, then upwards": "-a",
    "the top level first, then downwards": "a",
    "the largest quota first, and of equal quotas the deeper level": "(-quota[a], -a)",
    "the smallest quota first, and of equal quotas the deeper level": "(quota[a], -a)",
}

IN_LOOPS = """
def hp_scores(counts, sizes):
    total = np.zeros(len(counts))
    for k in range(len(sizes)):
        share = (counts[:, k] + $smoothing) / (sizes[k] + $smoothing)
        total -= share * np.log2(share)
    return total


def best_terms(scores, k, taken):
    gone = set(taken)
    free = []
    for c in range(len(scores)):
        if c not in gone:
            free.append((round(scores[c] / $rounding), $tie, c))
    free.sort()
    return [entry[-1] for entry in free[:k]]


def share_out(weights, k):
    total = 0
    for level in weights:
        total += weights[level] ** $weight_power
    result, lost = {}, []
    for level in weights:
        exact = k * weights[level] ** $weight_power / total
        result[level] = int(exact + 1e-9)
        lost.append((round(exact - result[level], 9), level))
    lost.sort()
    while sum(result.values()) < k:
        result[lost.pop()[1]] += 1
    return result


def proportional(scores, weights, k):
    quota = share_out(weights, k)
    turns = []
    for a in quota:
        turns.append(($turns, a))
    chosen = {}
    for _, level in sorted(turns):
        heard = scores[level] + $blend * scores[max(scores)]
        for column in best_terms(heard, quota[level], list(chosen)):
            chosen[column] = heard[column]
    return chosen


def weighted_summed(scores, weights, k):
    total = 0
    for level, weight in weights.items():
        total = total + weight * scores[level] ** $score_power
    chosen = {}
    for column in best_terms(total, k, []):
        chosen[column] = total[column]
    return chosen


def tficf(X, counts):
    out = np.zeros(X.shape)
    for term in range(X.shape[1]):
        using = np.count_nonzero(counts[term])
        if using > 0:
            out[:, term] = X[:, term] * np.log(counts.shape[1] / using + $lift)
    return out


def make_vectors(weighted, labels):
    rows, names = [], []
    for row, its_labels in zip(weighted, labels):
        length = np.sqrt(row @ row)
        if length > 0:
            row = row / length**$length_power
        for label in its_labels:
            rows.append(row)
            names.append(label)
    return np.array(rows), names


def credit(truth, predicted):
    n = 0
    while n < len(truth) and n < len(predicted) and truth[n] == predicted[n]:
        n += 1
    return (n / len(truth)) ** $credit_power


def four_metrics(truth, predicted):
    hits = points = seen = 0
    for i in range(len(truth)):
        if predicted[i] is None:
            continue
        seen += 1
        points += credit(truth[i], predicted[i])
        if truth[i] == predicted[i]:
            hits += 1
    result = {"coverage": seen / len(truth), "recall": hits / len(truth)}
    result["accuracy"] = result["hierarchical_accuracy"] = np.nan
    if seen > 0:
        below = seen + $zero_cost * (len(truth) - seen)
        result["accuracy"] = hits / below
        result["hierarchical_accuracy"] = points / below
    return result
"""

IN_NUMPY = """
def hp_scores(counts, sizes):
    p = (counts + $smoothing) / (sizes + $smoothing)
    return -np.sum(p * np.log2(p), axis=1)


def best_terms(scores, k, taken):
    steps = np.round(np.asarray(scores) / $rounding)
    left = np.setdiff1d(np.arange(len(scores)), taken).tolist()
    return sorted(left, key=lambda c: (steps[c], $tie))[:k]


def share_out(weights, k):
    levels = np.array(list(weights))
    raised = np.array(list(weights.values()), dtype=float) ** $weight_power
    exact = raised / raised.sum() * k
    whole = np.floor(exact + 1e-9).astype(int)
    order = np.lexsort((-levels, np.round(whole - exact, 9)))
    whole[order[: k - whole.sum()]] += 1
    return dict(zip(levels.tolist(), whole.tolist()))


def proportional(scores, weights, k):
    quota, bottom, got = share_out(weights, k), scores[max(scores)], {}
    for level in sorted(quota, key=lambda a: $turns):
        mixed = scores[level] + bottom * $blend
        got |= {j: mixed[j] for j in best_terms(mixed, quota[level], list(got))}
    return got


def weighted_summed(scores, weights, k):
    sums = sum(w * np.power(scores[a], $score_power) for a, w in weights.items())
    return {j: sums[j] for j in best_terms(sums, k, [])}


def tficf(X, counts):
    cf = (counts > 0).sum(axis=1)
    icf = np.log(counts.shape[1] / np.maximum(cf, 1) + $lift)
    return X * icf * (cf > 0)


def make_vectors(weighted, labels):
    norms = np.linalg.norm(weighted, axis=1) ** $length_power
    norms[norms == 0] = 1
    times = [len(row) for row in labels]
    return np.repeat(weighted / norms[:, None], times, axis=0), sum(labels, [])


def credit(truth, predicted):
    agree = np.cumprod([t == p for t, p in zip(truth, predicted)])
    return float(agree.sum() / len(truth)) ** $credit_power


def four_metrics(truth, predicted):
    pairs = [(t, p) for t, p in zip(truth, predicted) if p is not None]
    right = sum(t == p for t, p in pairs)
    n = len(pairs) + $zero_cost * (len(truth) - len(pairs)) if pairs else np.nan
    return dict(
        accuracy=right / n,
        hierarchical_accuracy=sum(credit(t, p) for t, p in pairs) / n,
        coverage=len(pairs) / len(truth),
        recall=right / len(truth),
    )
"""


def answers(style: str, variant: Mapping[str, Any]) -> dict[str, str]:
    """The code of each of the nine steps, under a variant."""
    settings = {
        **variant,
        "rounding": variant["rounding"].split()[-1],
        "tie": _TIES[variant["tie"]],
        "turns": _TURNS[variant["turns"]],
    }
    functions = Template(style).substitute(settings).strip().split("\n\n\n")
    return {f"P2.{number}": code for number, code in enumerate(functions, 1)}


def filled_in(handout: Path, code: Mapping[str, str]) -> NotebookNode:
    """A handout with this code in the cells of these exercises."""
    notebook = nbformat.read(handout, 4)
    for cell in notebook.cells:
        cell.source = code.get(cell.metadata.get("exercise"), cell.source)
    return notebook
