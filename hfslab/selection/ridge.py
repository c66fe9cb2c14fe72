"""Forward selection for ridge regression, without fitting a regression for every candidate.

Adding a column lowers the penalised error by ``pull / room``. `pull` is the squared norm of the
column's product with the residual. `room` is its own squared norm, with the penalty, outside the
span of the chosen columns. All columns count as centred, which gives the regression an intercept.

Updating both for every column after every step is slow. So a round takes several steps among a few
finalists, updates the outsiders for all those steps at once, and keeps the steps before the first
that an outsider could have won. The choices are those of taking one step at a time, which
`_eliminate` shows: start reading there.
"""

import numpy as np
from scipy import sparse

# These two change only the speed.
_FINALISTS = 200
_STEPS = 32
# Most of a large vocabulary is too rare ever to be chosen. Of 1,000 terms chosen from all 130,000
# of 20 Newsgroups, the least promising had ranked 17,148th alone. On exp1 it was 2,624th.
_SHORTLIST_PER_TERM = 25
#: Gains that differ by less than this differ only by rounding.
_TIE = 1e-13


def forward_ridge(
    Z: sparse.csr_array, Y: sparse.csr_array, k: int, alpha: float
) -> tuple[np.ndarray, np.ndarray]:
    """Choose `k` columns of Z to predict Y by ridge regression, with the penalty `alpha`.

    Returns the columns in order, and the share of Y's variance that each explained.
    """
    search = _Search(Z, Y, k, max(alpha, 1e-9))  # a smaller penalty is lost in rounding
    while len(search.order) < k:
        search.play_round(min(_STEPS, k - len(search.order)))
    return search.shortlist[search.order], (search.explained**2).sum(axis=1)


class _Search:
    """The columns chosen so far, and what each of the others could add."""

    def __init__(self, Z: sparse.csr_array, Y: sparse.csr_array, k: int, alpha: float) -> None:
        variance = Y.power(2).sum() - Y.sum(axis=0) @ Y.mean(axis=0)
        Y = Y / np.sqrt(max(variance, 1e-9))  # so that a gain is a share of the variance
        z_sum, y_mean, products = Z.sum(axis=0), Y.mean(axis=0), Z.T @ Y
        pull = products.power(2).sum(axis=1) - 2 * z_sum * (products @ y_mean)
        pull += z_sum**2 * (y_mean @ y_mean)
        room = Z.power(2).sum(axis=0) - z_sum**2 / Z.shape[0] + alpha

        self.shortlist = _best(pull / room, _SHORTLIST_PER_TERM * max(k, 1000))
        self.terms, self.targets = Z.T.tocsr()[self.shortlist], Y.T.tocsr()  # a row each
        # The outsiders are only watched, and single precision does that twice as fast.
        self.rough_terms = self.terms.astype(np.float32)
        self.pull, self.room, self.alpha = pull[self.shortlist], room[self.shortlist], alpha
        self.order: list[int] = []
        #: Row i: the i-th orthonormal direction, as a mix of the chosen columns.
        self.basis = np.zeros((k, k))
        #: Row i: that direction's product with the targets.
        self.explained = np.zeros((k, Y.shape[1]))

    def play_round(self, steps: int) -> None:
        """Choose at least one more column, and at most `steps`."""
        gain = self._gain()
        finalists = _best(gain, min(_FINALISTS, len(gain) - len(self.order)))
        picks = self._race(finalists, steps)
        for pick, lost_pull, lost_room in zip(picks, *self._losses(picks), strict=True):
            own_gain = (self.explained[len(self.order)] ** 2).sum()
            gain = self._gain()
            gain[finalists] = -1
            if pick != picks[0] and gain.max() > 0.9999 * own_gain + _TIE:
                break
            self.order.append(pick)
            self.pull -= lost_pull
            self.room -= lost_room

    def _gain(self) -> np.ndarray:
        gain = np.maximum(self.pull, 0) / np.maximum(self.room, self.alpha)
        gain[self.order] = -1
        return gain

    def _race(self, finalists: np.ndarray, steps: int) -> list[int]:
        """The next columns if only the finalists competed. Their directions are written down."""
        done = len(self.order)
        rows, basis = self.terms[finalists], self.basis[:done, :done]
        # What is left of the finalists' products, outside the span of the chosen columns.
        overlap = basis @ _products(self.terms[self.order], rows)
        gram = _products(rows, rows) + self.alpha * np.eye(len(finalists)) - overlap.T @ overlap
        on_targets = _products(rows, self.targets) - overlap.T @ self.explained[:done]
        picks = _eliminate(gram.copy(), on_targets.copy(), steps)

        # The Cholesky factor makes the picks orthonormal, as Gram-Schmidt would.
        mixes = np.tril(np.linalg.inv(np.linalg.cholesky(gram[np.ix_(picks, picks)])))
        new = slice(done, done + steps)
        self.basis[new, :done] = -mixes @ overlap[:, picks].T @ basis
        self.basis[new, new] = mixes
        self.explained[new] = mixes @ on_targets[picks]
        return finalists[picks].tolist()

    def _losses(self, picks: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """What each pick takes from every column's `pull` and `room`, in a row for each pick."""
        done, end = len(self.order), len(self.order) + len(picks)
        chosen, basis = self.terms[self.order + picks], self.basis[:end, :end]
        # A step turns a column's product with the residual from w to w - a b, where a is its
        # product with the direction, and b the targets'. So `pull` loses a (2 w.b - a b.b).
        b = self.explained[done:end]
        fitted = np.tril(b @ self.explained[:end].T, done - 1) @ basis @ chosen
        w_b = self._on_terms(b @ self.targets - fitted)
        a = self._on_terms(basis[done:] @ chosen)
        b_b = (b**2).sum(axis=1, keepdims=True, dtype=np.float32)
        return a * (2 * w_b - a * b_b), a**2

    def _on_terms(self, vectors: np.ndarray) -> np.ndarray:
        """Each vector's product with every term, once it is centred."""
        centred = vectors - vectors.mean(axis=1, keepdims=True)
        return np.ascontiguousarray(centred.astype(np.float32) @ self.rough_terms.T)


def _eliminate(gram: np.ndarray, on_targets: np.ndarray, steps: int) -> list[int]:
    """Forward selection at its plainest: take the best column, and subtract it from the rest."""
    picks: list[int] = []
    for _ in range(steps):
        room = gram.diagonal().copy()
        room[picks] = 1
        gain = np.einsum("ij,ij->i", on_targets, on_targets) / room
        gain[picks] = -1
        pick = int(np.argmax(gain >= gain.max() - _TIE))  # a tie goes to the earlier column
        share = gram[pick] / room[pick]
        on_targets -= np.outer(share, on_targets[pick])
        gram -= np.outer(share, gram[pick])
        picks.append(pick)
    return picks


def _best(gain: np.ndarray, count: int) -> np.ndarray:
    """The best `count` columns, in their own order."""
    return np.sort(np.argsort(-gain, kind="stable")[:count])


def _products(rows: sparse.csr_array, others: sparse.csr_array) -> np.ndarray:
    """Each row's product with each of the others, as if all were centred."""
    return (rows @ others.T).toarray() - np.outer(rows.sum(axis=1), others.mean(axis=1))
