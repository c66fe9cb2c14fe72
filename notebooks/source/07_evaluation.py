# %% [markdown]
# # 07 · Evaluation
#
# One set of terms gives 99% accuracy, another 70%. **Is the first one better?** That depends on how
# many patents each could see, how near its misses were, and which patents it was tested on.
#
# **You will learn to**
# - train a classifier on the chosen terms, and compute the paper's four metrics;
# - find the level at which its errors occur;
# - read a P-value, and name the [protocol](reference/glossary.ipynb#protocol) behind a figure.

# %%
import numpy as np
import pandas as pd

from hfslab import Explorer, HierarchicalSelector, TficfTransformer, hierarchical_accuracy, load_patents
from hfslab.evaluation import Study, p_value, stars
from hfslab.exercises import check, hint, quiz, solution
from hfslab.hierarchy import LEVEL_NAMES
from hfslab.selection import table_2
from hfslab.views import LEVEL_COLOURS, figure, live, show, tiles

# %% [markdown]
# ## Four metrics, five vectors
#
# Five vectors all belong to `H01M 10/60`. Two of them are zero vectors, and get no prediction.

# %%
toy = pd.DataFrame({"truth": "H01M 10/60", "predicted": ["H01M 10/60", "H01M 10/42", "G06Q 20/08", None, None]})
seen = toy.dropna()
toy

# %% [markdown]
# - [Coverage](reference/glossary.ipynb#coverage) is the share of vectors that are not zero.
# - [Accuracy](reference/glossary.ipynb#accuracy) is the share that is exactly right, **among those**.
# - [Hierarchical accuracy](reference/glossary.ipynb#hierarchical-accuracy) is their mean credit, at a fifth of a point for each matching level.
#   (The paper's equation 5 prints a sum, but its text and tables mean the average.)
# - [Recall](reference/glossary.ipynb#recall) is accuracy × coverage: the share of **all** vectors that is exactly right.
#
# Work out the four, then run the cell.

# %%
coverage = len(seen) / len(toy)
accuracy = (seen.truth == seen.predicted).mean()
hierarchical = hierarchical_accuracy(seen.truth, seen.predicted)
recall = accuracy * coverage

tiles({"coverage": coverage, "accuracy": accuracy, "hierarchical accuracy": hierarchical, "recall": recall})

# %% [markdown]
# A method that answers only when it is sure can have perfect accuracy and tiny recall. Never quote
# accuracy without coverage.
#
# ## The whole pipeline
#
# Now for real patents, with the paper's setting P-1. First select and weigh, as in lessons 04 and 06.

# %%
patents = load_patents("exp1")
study = Study(patents, protocol="paper")  # it holds the term counts, and will repeat our steps below

p1 = HierarchicalSelector(k=1000, **table_2()["P-1"])
kept = p1.fit_transform(study.counts, patents.labels)
weighted = TficfTransformer().fit_transform(kept, patents.labels)

# %% [markdown]
# A classifier wants one label for each vector, so a patent with two labels gives two vectors. We drop
# the zero ones, and scale the rest to length 1 so that long abstracts do not dominate.

# %%
from sklearn.preprocessing import normalize

pairs = patents.labels.explode()
vectors = normalize(weighted)[pairs.index]
covered = vectors.getnnz(axis=1) > 0
print(f"{len(pairs):,} vectors, of which {covered.sum()} are not zero")

# %% [markdown]
# A linear support vector machine ([SVM](reference/glossary.ipynb#svm)) learns a weight for each term in each class, and predicts
# the class with the highest weighted sum. The paper names no kernel; linear is the usual one for text.

# %%
from sklearn.svm import LinearSVC

svm = LinearSVC(dual=False).fit(vectors[covered], pairs[covered])
by_hand = svm.score(vectors[covered], pairs[covered])
print(f"accuracy {by_hand:.1%}")

# %% [markdown]
# `Study` runs those steps for any selector, and keeps the fate of every vector.

# %%
outcome = study.evaluate(p1)

assert abs(outcome.metrics()["accuracy"] - by_hand) < 0.005
tiles(outcome.metrics())

# %% [markdown]
# ## Where do the errors occur?
#
# An error happens at the first level where the prediction leaves the true path.

# %%
errors = outcome.vectors.query("covered and not correct")
by_level = (errors.matched + 1).value_counts().reindex(LEVEL_NAMES, fill_value=0)
assert by_level[5] > by_level.sum() / 2

# %% tags=["hide-input"]
ax = figure(
    "Most of P-1's errors are at the last step: right group, wrong subgroup",
    x="first wrong level (paper protocol)",
    y="errors",
)
ax.bar_label(
    ax.bar([f"{level} {name}" for level, name in LEVEL_NAMES.items()], by_level, color=LEVEL_COLOURS.values())
)
show(ax, alt="Bars of errors by level. The bar for subgroup is far taller than the other four together.")

# %% [markdown]
# That is why hierarchical accuracy is so much higher than accuracy.
#
# ## Could it be luck?
#
# A [P-value](reference/glossary.ipynb#p-value) is the chance of a gap at least this large, if the two methods were equally good. The
# paper marks P < 0.05 with one star, P < 0.01 with two and P < 0.001 with three.
#
# It does not name its test. We use Welch's t-test, one-sided, on the 0-or-1 correctness of the
# covered vectors, because that reproduces its figures (lesson 09). For hierarchical accuracy we run
# the same test on the credits.
#
# *One-sided* means that only gaps in one direction count. Like the paper, we take the direction that we
# happened to see. That halves P, so two equal methods earn a star about one time in ten, not one in twenty.
#
# Predict: is 80% against 75% significant with 100 vectors each? With 1,000?


# %%
def significance(ours=80, baseline=75, vectors=100):
    def marks(percent):
        return np.arange(vectors) < round(vectors * percent / 100)

    p = p_value(marks(ours), marks(baseline))
    return tiles({"gap": f"{ours - baseline:+} points", "P-value": f"{p:.2g} {stars(p)}"})


live(significance, ours=(50, 100), baseline=(50, 100), vectors=(20, 2000, 20))

# %% [markdown]
# Stars say that a gap is unlikely to be luck. They do not say that it is large, or even which way it
# points. Here is P-1 against the traditional strategy.

# %%
traditional = study.evaluate(HierarchicalSelector(k=1000, strategy="traditional"))
p = outcome.metrics(traditional)["accuracy_p"]
ours, baseline = outcome.metrics()["accuracy"], traditional.metrics()["accuracy"]

assert ours < baseline and p < 0.001
print(f"P-1 {ours:.1%}, traditional {baseline:.1%}, P = {p:.1e} {stars(p)}")

# %% [markdown]
# Three stars, for being *worse*.
#
# ## Two protocols
#
# Did you notice what the SVM was scored on? The very vectors that it had learned from. The paper
# mentions no test set, so we call this the **paper protocol**.
#
# The **held-out protocol** splits the patents, by their one `label`, into five [folds](reference/glossary.ipynb#fold). It
# selects, weighs and trains on four, predicts the fifth, and rotates. Predict what accuracy will do,
# then switch the protocol.

# %%
Explorer(patents, controls=["weights", "preset", "strategy", "k", "protocol"])

# %% [markdown]
# ## Exercises
#
# ### 7.1 By hand
# Of 200 vectors, 150 are zero. The classifier gets 40 of the others exactly right. Give the list
# `[coverage, accuracy, recall]`, as fractions.

# %% exercise="7.1"
### BEGIN SOLUTION
three_metrics = [50 / 200, 40 / 50, 40 / 200]
### END SOLUTION

# %%
check("7.1", three_metrics)

# %% [markdown]
# ### 7.2 Write the function
# `truth` and `predicted` are lists of labels, and a zero vector's prediction is `None`. Return the
# paper's accuracy. If every vector is zero, there is no accuracy: return `np.nan`.


# %% exercise="7.2"
def paper_accuracy(truth, predicted):
    """paper_accuracy(["a", "b", "c"], ["a", "c", None]) is 0.5."""
    ### BEGIN SOLUTION
    marks = [t == p for t, p in zip(truth, predicted) if p is not None]
    return np.mean(marks) if marks else np.nan
    ### END SOLUTION


# %%
check("7.2", paper_accuracy)

# %% [markdown]
# ### 7.3 Investigate
# Whose vectors are the errors? `errors.patent` holds row numbers of `patents`. How many labels do
# those patents have? What is the best accuracy that *any* classifier could reach on P-1's vectors?

# %% exercise="7.3"
### BEGIN SOLUTION
print(patents.labels.str.len()[errors.patent].value_counts().to_dict())
visible = outcome.vectors.query("covered")
print(f"ceiling {visible.patent.nunique() / len(visible):.1%}, reached {visible.correct.mean():.1%}")
# A patent's vectors are identical, so only one of them can be right. The SVM is at that ceiling:
# under this protocol, accuracy measures how many labels the covered patents have.
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz(7)

# %% [markdown]
# ## Take-aways
#
# 1. Accuracy counts only the non-zero vectors. Recall counts them all.
# 2. A P-value speaks of luck, not of size or direction.
# 3. A figure means nothing without its protocol: was it scored on patents that it had seen?
#
# **Next:** [08 · The experiment](08_the_experiment.ipynb)
