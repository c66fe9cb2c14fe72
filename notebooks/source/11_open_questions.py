# %% [markdown]
# # 11 · The paper's open questions
#
# Chen and Chiu close with a list of things that they did not try: other weights, other k, other corpus
# sizes, another TF, other correctness scores and other classifiers. **Would any of them change the
# story?** Each is one argument of the library, so we can find out.
#
# **You will learn to**
# - find the frontier of a trade-off;
# - vary one thing at a time, and give a plain answer;
# - score with hierarchical precision, recall and F1.

# %%
import numpy as np
import pandas as pd

from hfslab import Explorer, HierarchicalSelector, hierarchical_accuracy, load_patents
from hfslab.evaluation import CLASSIFIERS, Study, hierarchical_precision_recall_f1
from hfslab.evaluation.sweeps import load_sweep, spot_check
from hfslab.exercises import check, hint, quiz, solution
from hfslab.views import STRATEGY_COLOURS, colour_of, panels, progress, show

patents = load_patents("exp1")

# %% [markdown]
# ## 1. Other weights: `weights=`
#
# The paper tries ten weightings. `hfslab sweep weights` tries every way to share four units of weight
# among five levels, under both strategies. It does so twice: as in the paper, and held out with
# posterior entropy. We load its table, and recompute a few rows.
#
# A setting is on the *frontier* if no other beats it on both coverage and accuracy.

# %%
sweep = load_sweep("weights")
assert spot_check("weights", rows=[3, 100, 200]) < 0.005


def frontier(results):
    ordered = results.sort_values(["coverage", "accuracy"], ascending=False)
    return ordered[ordered.accuracy > ordered.accuracy.cummax().shift(fill_value=0)]


# %% tags=["hide-input"]
axes = panels(
    "Weights trade accuracy for coverage, and no weighting escapes the trade",
    ["paper protocol: hp-entropy, k = 1,000", "held out: posterior entropy, k = 100"],
    x="coverage (%)",
    y="accuracy (%)",
)
for ax, (_, results) in zip(axes, sweep.groupby("protocol", sort=False)):
    for (strategy, rows), marker in zip(results.groupby("strategy"), "so"):
        ax.scatter(
            100 * rows.coverage,
            100 * rows.accuracy,
            s=14,
            marker=marker,
            color=STRATEGY_COLOURS[strategy],
            label=strategy,
        )
    ax.plot(
        100 * frontier(results).coverage,
        100 * frontier(results).accuracy,
        color="black",
        linewidth=1,
        label="frontier",
    )
ax.legend()
show(
    ax,
    alt="Two scatter plots in which accuracy falls as coverage rises, with a line along the upper right edge of the points.",
)

# %%
held_out = sweep.query("protocol == 'held-out'")

assert np.ptp(held_out.coverage) > 0.15 and np.ptp(held_out.recall) < 0.04
(100 * held_out[["coverage", "accuracy", "recall"]].agg(["min", "max"])).round(1)

# %% [markdown]
# **Answer:** held out, weights move you a long way along the trade-off, but hardly change its product,
# recall. Try to beat the frontier. Predict which level's weight buys the most coverage.

# %%
Explorer(
    patents,
    controls=["weights", "preset", "strategy", "k"],
    k=100,
    strategy="weighted",
    criterion="posterior-entropy",
    protocol="held-out",
)

# %% [markdown]
# ## 2 and 3. Other k, and other corpus sizes
#
# `hfslab sweep sizes` runs three of the paper's settings at four values of k, on random samples of
# `exp2`. First k, on all 9,600 patents.

# %%
sizes = load_sweep("sizes")
assert spot_check("sizes", rows=[0, 13]) < 0.005

by_k = 100 * sizes.query("patents == 9600 and setting == 'W-1'").pivot(
    index="k", columns="protocol", values=["coverage", "accuracy"]
)
assert by_k["coverage", "held-out"].is_monotonic_increasing and by_k["accuracy", "held-out"].max() < 35
by_k.round(1)

# %% [markdown]
# **Answer:** a larger k buys coverage. It never closes the gap between the protocols.
#
# Now the size of the corpus, at k = 1,000. Should more patents help?

# %%
by_size = sizes.query("k == 1000 and protocol == 'paper'")
accuracy, coverage = (
    by_size.pivot(index="patents", columns="setting", values=column) for column in ("accuracy", "coverage")
)
assert (accuracy["W-1"] > accuracy["Traditional"] + 0.03)[[1200, 2400]].all()
assert coverage["W-1"].is_monotonic_decreasing

# %% tags=["hide-input"]
axes = panels(
    "More patents mean less coverage; only in small samples does W-1 beat the baseline",
    ["coverage", "accuracy"],
    y="%, paper protocol",
)
for ax, results in zip(axes, (coverage, accuracy)):
    (100 * results).plot(
        ax=ax,
        style=["s-", "D-", "o--"],
        color=list(map(colour_of, results)),
        xticks=results.index,
        xlabel="patents",
        legend=ax is axes[0],
    )
show(
    ax,
    alt="Coverage falls with corpus size for all three settings. The baseline's accuracy starts below W-1's and meets it at 100 percent.",
)

# %% [markdown]
# **Answer:** size matters. A thousand fingerprints cover an ever smaller share of a growing corpus.
#
# And here is a point for the authors. In the two small samples W-1 *does* beat the traditional strategy,
# as they reported. Unlike `exp1`, a random sample has some very small classes, where a few documents
# take a term over the hill of lesson 03. That claim depends on the corpus.
#
# ## 4. TF divided by the most frequent term: `weighting=`
#
# From here on we hold patents out, and use a selector that generalises. Dividing a patent's counts by
# its largest count stops long abstracts from shouting. Predict the effect when vectors are then scaled
# to length 1, and when they are not.

# %%
from sklearn.svm import LinearSVC

selector = HierarchicalSelector(k=300, criterion="chi2")
svm = LinearSVC(C=0.3, dual=False, tol=0.01)  # the default does not converge on unscaled vectors


def exact(**options):
    return 100 * Study(patents, "held-out", **options).evaluate(selector).metrics()["recall"]


tf = pd.DataFrame(
    {
        name: {w: exact(weighting=w, normalize=unit, classifier=svm) for w in ("tficf", "tficf-max")}
        for name, unit in {"unit length": True, "not scaled": False}.items()
    }
)
assert np.ptp(tf["unit length"]) < 0.1 and tf["not scaled"]["tficf-max"] > tf["not scaled"]["tficf"] + 3
tf.round(1)

# %% [markdown]
# **Answer:** it helps raw vectors a lot, and makes no difference to unit ones. Both steps multiply a
# whole row by one number, so the second undoes the first.
#
# ## 5. Other correctness scores: `credit=`
#
# The paper's fifth of a point for each level is one choice among many. Do other scales change which
# selector wins?

# %%
study = Study(patents, "held-out")
rivals = {
    name: study.evaluate(HierarchicalSelector(k=300, criterion=name)).vectors.query("covered")
    for name in ("hp-entropy", "chi2")
}
scales = {
    "paper's": [0, 0.2, 0.4, 0.6, 0.8, 1],
    "strict": [0, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1],
    "lenient": [0, 0.5, 0.75, 0.9, 0.95, 1],
    "exact only": [0, 0, 0, 0, 0, 1],
}

credited = pd.DataFrame(
    {
        scale: {name: hierarchical_accuracy(v.truth, v.predicted, credit=credit) for name, v in rivals.items()}
        for scale, credit in scales.items()
    }
)
assert (credited.loc["chi2"] > credited.loc["hp-entropy"]).all()
(100 * credited).round(1)

# %% [markdown]
# The standard measures treat a label as the *set* of classes on its path. Hierarchical **precision** is
# the share of the predicted classes that are true, and **recall** the share of the true ones that were
# predicted. **F1** balances the two: 2 · precision · recall / (precision + recall).
# Compare full predictions with cautious ones that stop at the subclass.

# %%
truth, predicted = rivals["chi2"].truth, rivals["chi2"].predicted
guesses = {"full symbols": predicted, "stop at the subclass": predicted.str[:4]}
prf = pd.DataFrame(
    {name: hierarchical_precision_recall_f1(truth, guess) for name, guess in guesses.items()},
    index=["precision", "recall", "F1"],
).T

assert np.allclose(prf.loc["full symbols"], credited["paper's"]["chi2"])
assert prf.precision.is_monotonic_increasing
(100 * prf).round(1)

# %% [markdown]
# **Answer:** the scale moves the figures, but not the winner. With full symbols, all three standard
# measures *equal* the paper's. They part only when a prediction may stop early.
#
# ## 6. Other classifiers: `classifier=`
#
# The paper warns that its results may hold only for the SVM. So we try [naive Bayes](reference/glossary.ipynb#naive-bayes), [k-NN](reference/glossary.ipynb#k-nn)
# and [logistic regression](reference/glossary.ipynb#logistic-regression). One more, from the `hiclass`
# library, works top-down: it picks a section, then a class within it, and so on.


# %%
def trial(classifier):
    seen, unseen = (Study(patents, protocol, classifier=classifier) for protocol in ("paper", "held-out"))
    runs = {
        "W-1, paper": seen.evaluate(HierarchicalSelector()),
        "W-1, held out": unseen.evaluate(HierarchicalSelector()),
        "chi-square, held out": unseen.evaluate(selector),
    }
    return {name: 100 * outcome.metrics()["accuracy"] for name, outcome in runs.items()}


trials = pd.DataFrame({name: trial(name) for name in progress(CLASSIFIERS, "Classifiers")}).T
assert trials["W-1, paper"].min() > 95
assert trials["W-1, held out"].max() < 25 < trials["chi-square, held out"].min()
trials.round(1).rename_axis("accuracy (%)")

# %% [markdown]
# **Answer:** the SVM is not the cause. Every classifier memorises the fingerprints, and none can
# generalise from them.
#
# The paper's last question, about using claims as well as abstracts, needs text that our corpus lacks.
# With an export of your own, `read_patents(path, text_column="Claims")` lets you try it.
#
# ## Exercises
#
# ### 11.1 By hand
# The truth is `H01L 27/14` and the prediction is just `H01M`. Give hierarchical
# `[precision, recall, F1]`, to two decimals.

# %% exercise="11.1"
### BEGIN SOLUTION
my_prf = [2 / 3, 2 / 5, 2 * 2 / (3 + 5)]
### END SOLUTION

# %%
check("11.1", my_prf)

# %% [markdown]
# ### 11.2 Write the function
# `points` is a list of `(coverage, accuracy)` tuples, with no value repeated. Return those on the
# frontier, in any order.


# %% exercise="11.2"
def my_frontier(points):
    """my_frontier([(1, 9), (2, 5), (3, 6)]) is [(1, 9), (3, 6)]."""
    ### BEGIN SOLUTION
    return [(x, y) for x, y in points if not any(a > x and b > y for a, b in points)]
    ### END SOLUTION


# %%
check("11.2", my_frontier)

# %% [markdown]
# ### 11.3 Investigate
# Here is a question that the paper did not list. An SVM's `C` sets how hard it tries to fit its training
# set. Does it matter more, or less, than the choice among the five classifiers?

# %% exercise="11.3"
### BEGIN SOLUTION
for C in (0.01, 0.1, 1, 10):
    print(f"C = {C}: {exact(classifier=LinearSVC(C=C, dual=False)):.1f}")
print(trials["chi-square, held out"].round(1).to_dict())
# One setting of one classifier moves the figure by points too, so untuned rankings are rough.
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz(11)

# %% [markdown]
# ## Take-aways
#
# 1. Weights and k move you along a trade-off. They do not repair a score.
# 2. One of the paper's claims holds on small, uneven samples and not on balanced or large ones.
# 3. Other TFs, correctness scores and classifiers leave the main story as it was.
#
# **Next:** [12 · Another hierarchy](12_another_hierarchy.ipynb)
