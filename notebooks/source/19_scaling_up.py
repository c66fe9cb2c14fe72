# %% [markdown]
# # 19 · Scaling up
#
# Our corpus had 80 classes. The real scheme has tens of thousands, and patent offices hold millions of
# documents. **Does the method survive that?**
#
# **You will learn to**
# - skip the zeros without changing the answer;
# - measure how time grows, and estimate beyond your data;
# - work in batches, and hand work to a cluster.

# %%
import time

import numpy as np
import pandas as pd

from hfslab import IPC, HierarchicalSelector, TermVectorizer, hp_entropy, load_patents, run_experiment
from hfslab.corpus import texts_of
from hfslab.exercises import check, hint, quiz, solution
from hfslab.views import COLOURS, bars, figure, live, show, side_by_side, table, tiles

# %% [markdown]
# The corpus `all` has about 106,000 patents from every section. To stay within Binder's gigabyte, we
# take the first 12,000. With 2 GB and a few minutes, set `N = None` to take them all.

# %%
N = 12_000
patents = load_patents("all", limit=N)
vectorizer = TermVectorizer()
X = vectorizer.fit_transform(texts_of(patents))
terms = vectorizer.get_feature_names_out()

selector = HierarchicalSelector(k=1000, criterion="posterior-entropy").fit(X, patents.labels)
counts = selector.class_counts_[5].counts
tiles({"patents": len(patents), "terms": len(terms), "subgroups": counts.shape[1]})

# %% [markdown]
# ## The sparse identity
#
# The formula sums over every class for every term. Written as a full table of 8-byte numbers, how large
# would that be, and how much of it is not zero?

# %%
cells = counts.shape[0] * counts.shape[1]

assert counts.nnz < cells / 100
tiles({"full table": f"{8 * cells / 1e9:.1f} GB", "not zero": f"{counts.nnz / cells:.2%}"})

# %% [markdown]
# A class without the term still adds to the score, because of the +1. But it adds **the same for every
# term**. So add all those parts up once, and correct only where a count is not zero:
#
# $$H(i) = \underbrace{\sum_k f_k(0)}_{\text{one constant}} + \sum_{k \,:\, n_{ik} > 0} \big( f_k(n_{ik}) - f_k(0) \big)$$
#
# $H(i)$ is the hp-entropy of term $i$, and $f_k(x)$ the part that class $k$ adds when $x$ of its documents
# have the term. Here it is for t8 of lesson 03, which has one non-zero count.


# %%
def part(count, size):
    p = (count + 1) / (size + 1)
    return -p * np.log2(p)


class_sizes = np.array([8, 8, 16, 16])
constant, correction = part(0, class_sizes).sum(), part(4, 8) - part(0, 8)

assert np.isclose(constant + correction, hp_entropy([[4, 0, 0, 0]], class_sizes)[0])
print(f"{constant:.6f} + {correction:.6f} = {constant + correction:.6f}")

# %% [markdown]
# It is exact, not an approximation, and all four of our criteria are computed this way.
#
# ## Growth
#
# If the work follows the non-zero counts, what should doubling the patents do to the time?


# %%
def seconds(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def time_to_select(n):
    return np.median([seconds(lambda: HierarchicalSelector().fit(X[:n], patents.labels[:n])) for _ in range(3)])


growth = pd.Series({n: time_to_select(n) for n in len(patents) // np.array([8, 4, 2, 1])})

# %% tags=["hide-input"]
ax = figure(
    f"Eight times the patents take {growth.iloc[-1] / growth.iloc[0]:.1f} times as long",
    x="patents",
    y="seconds to select (median of 3)",
)
ax.plot(growth, marker="o", label="measured on this machine")
ax.plot(
    [0, len(patents)], [0, growth.iloc[-1]], ":", color=COLOURS["grey"], label="a straight line through zero"
)
ax.legend()
show(ax, alt="Four measured times against the number of patents, lying close to a straight line.")

# %% [markdown]
# Your times will differ, but look at the shape. Time that grew with the square of the patents would be 64
# times as long. Small samples pay extra, because most of their labels are new and each must be parsed.
#
# ## The terms of all eight sections
#
# With weight on level 1 alone, the selector looks for terms that mark one section. Before you look,
# guess a term for *textiles* and one for *fixed constructions*.

# %%
top = selector.class_counts_[1]
rates = pd.DataFrame(top.counts.toarray() / top.sizes, index=terms, columns=[path[0] for path in top.classes])
chosen = terms[selector.reselect(k=400, weights={1: 1}, min_df=15).selected_]

home = rates.loc[chosen].idxmax(axis=1)  # the section in which each term is commonest
rows = [(section, IPC.parse(section).title, list(home.index[home == section][:6])) for section in "ABCDEFGH"]

assert home.nunique() == 8
table(pd.DataFrame(rows, columns=["section", "title", "its best terms"]))

# %% [markdown]
# ## Batches
#
# Class counts add up. So `partial_fit` can take the patents a batch at a time, and keep only the totals.
# Classes may turn up late, and the result is still that of `fit`.
#
# The batches must share **one vocabulary**, or column 7 would mean a different term in each. That takes
# two passes: one to collect the terms, and one to count them.

# %%
batches = [patents[start : start + 500] for start in range(0, 2000, 500)]

vocabulary = set()
for batch in batches:
    vocabulary.update(TermVectorizer().fit(texts_of(batch)).vocabulary_)
shared = TermVectorizer(vocabulary=sorted(vocabulary))

# %%
batched = HierarchicalSelector(k=200, criterion="posterior-entropy")
for batch in batches:
    batched.partial_fit(shared.fit_transform(texts_of(batch)), batch.labels)
    print(f"{len(batched.class_counts_[5].classes):,} subgroups so far")

at_once = HierarchicalSelector(k=200, criterion="posterior-entropy").fit(
    TermVectorizer().fit_transform(texts_of(patents[:2000])), patents.labels[:2000]
)
assert list(batched.selected_) == list(at_once.selected_)

# %% [markdown]
# ## More machines
#
# Term extraction, folds and sweeps take `n_jobs`, and hand their tasks to joblib. Change joblib's backend,
# and the same call runs on a Dask cluster. Dask is optional: install it with
# `pip install "dask[distributed]"`. To save memory our workers here are threads. Leave out
# `processes=False` for real processes, or give `Client` the address of a cluster.

# %%
from importlib.util import find_spec

from joblib import parallel_config

small = load_patents("exp1", limit=600)
if find_spec("distributed"):
    from distributed import Client

    with (
        Client(n_workers=2, threads_per_worker=1, processes=False, dashboard_address=None),
        parallel_config("dask"),
    ):
        on_dask = run_experiment(small, k=200, n_jobs=-1)
    assert on_dask.equals(run_experiment(small, k=200))
    print("Dask gave the same table as the serial run.")
else:
    print("Dask is not installed, so this step was skipped.")

# %% [markdown]
# ## Ten million patents: an estimate
#
# **This is an estimate, not a measurement.** It extends straight lines hundreds of times past our data.
# It assumes that extraction divides evenly among workers, and ignores the growth of the vocabulary and
# the cost of merging batches.
#
# Predict which step will take longer: finding the terms, or selecting among them.

# %%
analyze = vectorizer.build_analyzer()
each = {
    "finding terms": seconds(lambda: list(map(analyze, texts_of(patents)[:2000]))) / 2000,
    "selecting": growth.iloc[-1] / len(patents),
}


def estimate(millions=10, workers=1):
    minutes = {"finding terms": each["finding terms"] / workers, "selecting": each["selecting"]}
    minutes = {step: cost * millions * 1e6 / 60 for step, cost in minutes.items()}
    gigabytes = 12 * X.nnz / len(patents) * millions / 1000  # 8 bytes a count, and 4 for its column
    return f"Estimate: {gigabytes:.1f} GB of term counts, and these minutes:", bars(minutes, form="{:,.0f}")


side_by_side(estimate())

# %%
live(estimate, millions=(1, 50), workers=(1, 64))

# %% [markdown]
# ## Exercises
#
# ### 19.1 By hand
# A full table has 70,000 classes by 50,000 terms, at 8 bytes a cell. How many gigabytes is that? A
# gigabyte is a billion bytes.

# %% exercise="19.1"
### BEGIN SOLUTION
gigabytes = 70_000 * 50_000 * 8 / 1e9
### END SOLUTION

# %%
check("19.1", gigabytes)

# %% [markdown]
# ### 19.2 Write the function
# `nonzero` maps a class's position to the term's count there, and lists no zeros. `class_sizes` is a NumPy
# array. Return the term's hp-entropy, as a constant plus corrections.


# %% exercise="19.2"
def sparse_hp_entropy(nonzero, class_sizes):
    """sparse_hp_entropy({0: 4}, np.array([8, 8, 16, 16])) is 1.304201."""

    ### BEGIN SOLUTION
    def f(count, size):
        p = (count + 1) / (size + 1)
        return -p * np.log2(p)

    corrections = [f(n, class_sizes[k]) - f(0, class_sizes[k]) for k, n in nonzero.items()]
    return f(0, class_sizes).sum() + sum(corrections)
    ### END SOLUTION


# %%
check("19.2", sparse_hp_entropy)

# %% [markdown]
# ### 19.3 Investigate
# Batches save memory. What do they cost in time? Feed `X` to `partial_fit` in 1, 4 and 16 batches, and
# explain the trend.


# %% exercise="19.3"
### BEGIN SOLUTION
def in_batches(n):
    model = HierarchicalSelector()
    for rows in np.array_split(np.arange(len(patents)), n):
        model.partial_fit(X[rows], patents.labels[rows])


print({n: round(seconds(lambda n=n: in_batches(n)), 1) for n in (1, 4, 16)})
# Every call merges and scores all the totals again, so take batches as large as memory allows.
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz(19)

# %% [markdown]
# ## Take-aways
#
# 1. A sum over mostly zero counts is a constant, plus a correction for each of the others.
# 2. Counts add up, so batches give the exact result, if they share a vocabulary.
# 3. Measure growth on what you have, and call anything beyond it an estimate.
#
# That is the end of the course. The capstone is in [lesson 18](18_what_should_i_use.ipynb), and the map
# is in [lesson 00](00_start_here.ipynb).
