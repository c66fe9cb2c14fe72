# %% [markdown]
# # 09 · Does it generalise?
#
# The paper's best settings are right almost every time, on the few patents that they cover. Ours were
# too. **Would they be right about a patent filed tomorrow?**
#
# **You will learn to**
# - work out from a published table how an experiment was run;
# - measure what memorising, ties and a [leak](reference/glossary.ipynb#leak) do to a result;
# - say fairly what a paper does and does not show.

# %%
import numpy as np
import pandas as pd

from hfslab import HierarchicalSelector, TermVectorizer, load_patents, run_experiment
from hfslab.evaluation import Study, p_value, published_table
from hfslab.exercises import check, hint, quiz, solution
from hfslab.views import COLOURS, bars, figure, live, show, tiles

# %% [markdown]
# ## Detective work: out of how many?
#
# Everything in this section is **our inference**. The authors do not state it.
#
# A coverage is a whole number of vectors divided by the total. Table 3 is about 2,400 patents, and its
# first coverage is 8.62%. Which whole number would that be?

# %%
paper = published_table("exp1")
{covered: f"{covered / 2400:.2%}" for covered in (206, 207, 208)}

# %% [markdown]
# 207 lands on 8.625%, so it might just do. But one total has to fit all eleven rows, for coverage and
# for accuracy too. Let us try every total, and allow for rounding to two decimals.


# %%
def fits(published, total):
    covered = (published.coverage * total).round()
    correct = (published.accuracy * covered).round()
    gaps = pd.concat([covered / total - published.coverage, correct / covered - published.accuracy])
    return gaps.abs().max() < 0.0000501


totals = [total for total in range(2000, 6000) if fits(paper, total)]
assert totals == [4677]
totals

# %% [markdown]
# Only one total fits, and it is nearly twice the number of patents. Patents have about that many
# labels, so a vector is most likely a **(patent, label) pair**.
#
# With the total, we have each row's counts, and can test a guess about the unnamed P-values: a
# one-sided Welch t-test on lists of ones and zeros.

# %%
covered = (paper.coverage * 4677).round()
correct = (paper.accuracy * covered).round()
marks = {name: np.arange(covered[name]) < correct[name] for name in paper.index}

guess = pd.Series({name: p_value(marks[name], marks["Traditional"]) for name in paper.index[1:]})
assert np.allclose(guess, paper.accuracy_p[1:], rtol=0.03, atol=0)
pd.DataFrame({"published": paper.accuracy_p[1:], "our guess": guess}).map("{:.3e}".format).T

# %% [markdown]
# They agree across ten orders of magnitude. And the counts hold one more clue: a single test set would
# be a fraction of the vectors, yet the total is larger than the corpus. Folds would also score them all,
# but the paper mentions neither. It seems to have scored the vectors that it trained on.
#
# ## Both protocols, side by side
#
# Before you run this, write down the accuracy that you expect on held-out patents.

# %%
patents = load_patents("exp1")
results = {protocol: run_experiment(patents, k=1000, protocol=protocol) for protocol in ("paper", "held-out")}
accuracy = 100 * pd.DataFrame({protocol: table.accuracy for protocol, table in results.items()})
assert accuracy["paper"].min() > 60 and accuracy["held-out"].max() < 20

# %% tags=["hide-input"]
ax = figure(
    f"On unseen patents, accuracy falls from up to {accuracy['paper'].max():.0f}% to about {accuracy['held-out'].mean():.0f}%"
)
accuracy.plot.bar(
    ax=ax,
    rot=0,
    color=[COLOURS["sky"], COLOURS["orange"]],
    xlabel="setting (exp1, k = 1,000)",
    ylabel="accuracy (%)",
    ylim=(0, 118),
)
ax.legend(ncols=2, loc="upper center")
show(
    ax,
    alt="Pairs of bars for eleven settings. Those for the paper protocol are tall and varied. Those for held-out patents are all equally short.",
)

# %% [markdown]
# Two things happened. Accuracy collapsed, and the settings stopped differing. Both have one cause.
#
# ## The chosen terms are fingerprints
#
# In how many patents does each chosen term occur?

# %%
seen, unseen = Study(patents, "paper"), Study(patents, "held-out")
frequency = seen.counts.getnnz(axis=0)

chosen = seen.evaluate(HierarchicalSelector(k=1000)).choices[0].terms
once = frequency == 1

assert once[chosen].mean() > 0.95
tiles({"one-patent terms, in the vocabulary": once.mean(), "among W-1's 1,000": once[chosen].mean()})

# %% [markdown]
# A term from one patent is that patent's fingerprint. Show the classifier the same patent again, and
# it cannot miss. A new patent has other fingerprints.
#
# The obvious repair is to bar rare terms. Predict what `min_df` does to the gap between the two
# protocols, then try it.


# %%
def gap(min_df=1):
    selector = HierarchicalSelector(k=300, min_df=min_df)
    rows = {study.protocol: study.evaluate(selector).metrics() for study in (seen, unseen)}
    figures = {
        f"{metric}, {protocol}": rows[protocol][metric]
        for metric in ("accuracy", "coverage")
        for protocol in rows
    }
    return "W-1 with 300 terms", bars(figures, [COLOURS["sky"], COLOURS["orange"]] * 2, top=1, form="{:.1%}")


live(gap, min_df=(1, 20))

# %% [markdown]
# ## The tie at the cut
#
# Held out, each patent has one label and all classes are the same size. So every one-patent term has
# exactly the same score, at every level.

# %%
choice = unseen.evaluate(HierarchicalSelector(k=1000)).choices[0]
assert choice.by_tie >= 999
tiles({"terms tied at the cut": choice.tied, "of the 1,000 chosen, picked by the tie rule": choice.by_tie})

# %% [markdown]
# The weights choose nothing here; the alphabet does. How much would another tie rule move the result?
# Shuffling the columns gives us one.

# %%
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer


def with_shuffled_ties(protocol, seed):
    order = np.random.default_rng(seed).permutation(len(seen.terms))
    shuffle = FunctionTransformer(lambda X: X[:, order], feature_names_out=lambda _, terms: terms[order])
    study = Study(patents, protocol, vectorizer=make_pipeline(TermVectorizer(), shuffle))
    return study.evaluate(HierarchicalSelector(k=1000)).metrics()


# %%
moved = {
    protocol: 100 * pd.DataFrame(with_shuffled_ties(protocol, seed) for seed in range(8))
    for protocol in results
}
ranges = pd.concat(
    {protocol: runs[["accuracy", "coverage"]].agg(["min", "max"]) for protocol, runs in moved.items()}
)

assert np.ptp(moved["held-out"].accuracy) > np.ptp(accuracy["held-out"]) and np.ptp(moved["paper"].accuracy) < 1
ranges.round(1)

# %% [markdown]
# Under the paper protocol the tie rule hardly matters. Held out, it moves accuracy more than all
# eleven settings do.
#
# ## The leak
#
# Here is a tempting shortcut: select the terms once, on all the patents, and split afterwards. The
# classifier never sees the test fold, so what could go wrong? We try it with a score that does well
# on unseen patents, posterior entropy, which lesson 10 explains.

# %%
from sklearn.frozen import FrozenEstimator

selector = HierarchicalSelector(k=300, weights={5: 1}, criterion="posterior-entropy")
honest = unseen.evaluate(selector)
leaky = unseen.evaluate(FrozenEstimator(selector.fit(unseen.counts, patents.label)))  # never refitted

leak = 100 * pd.DataFrame({"inside each fold": honest.metrics(), "before splitting": leaky.metrics()}).T
assert leak.accuracy["before splitting"] > leak.accuracy["inside each fold"] + 2
leak.round(1)

# %% [markdown]
# The test patents helped to choose the terms that they are then judged by, and the figure flatters.
# Selection is learning, so it belongs inside the fold.
#
# ## What does replicate
#
# Be fair to the authors. Their formula is given exactly, and Table 1 reproduces to six decimals. Their
# tables are precise enough for us to rebuild the experiment. On other patents, the trade-off between
# their two strategies comes out as they said (lesson 08). They report their low coverage openly.
#
# And their central idea, that the upper levels of a tree can help to choose terms, does not depend on
# hp-entropy. The next lesson gives it a fair trial.
#
# ## Exercises
#
# ### 9.1 By hand
# A paper reports accuracies of 37.5%, 62.5% and 68.75%, exactly, all on one test set. What is the
# smallest size that this test set could have?

# %% exercise="9.1"
### BEGIN SOLUTION
smallest_size = 16  # 6/16, 10/16 and 11/16
### END SOLUTION

# %%
check("9.1", smallest_size)

# %% [markdown]
# ### 9.2 Write the function
# `scores` is a list, and the k lowest will be kept. Return how many of those k owe their place to the
# tie rule: they have the same score as a term that is left out. k is less than `len(scores)`.


# %% exercise="9.2"
def picked_by_tie(scores, k):
    """picked_by_tie([1, 2, 2, 2, 3], 3) is 2, and picked_by_tie([1, 2, 2, 3], 3) is 0."""
    ### BEGIN SOLUTION
    ordered = sorted(scores)
    return ordered[:k].count(ordered[k])
    ### END SOLUTION


# %%
check("9.2", picked_by_tie)

# %% [markdown]
# ### 9.3 Investigate
# The strongest test for memorising: shuffle the labels among the patents, so that there is nothing to
# learn. What accuracy does each protocol report now?

# %% exercise="9.3"
### BEGIN SOLUTION
shuffled = patents.assign(label=np.random.default_rng(0).permutation(patents.label)).drop(columns="labels")
for protocol in ("paper", "held-out"):
    print(
        protocol,
        f"{Study(shuffled, protocol).evaluate(HierarchicalSelector(k=1000)).metrics()['accuracy']:.1%}",
    )
# The paper protocol is as pleased with nonsense as with the truth. Held out, it is near 1 in 80.
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz(9)

# %% [markdown]
# ## Take-aways
#
# 1. hp-entropy picks one-patent terms. They memorise the training set, and do little for new patents.
# 2. When thousands of terms tie, the tie rule does the selecting.
# 3. Select inside each fold, and score on documents that nothing has seen.
#
# **Next:** [10 · Better selectors](10_better_selectors.ipynb)
