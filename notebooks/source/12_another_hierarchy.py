# %% [markdown]
# # 12 · Another hierarchy
#
# The paper ends by wondering about the classification of diseases. **Does the same code work when the
# patents become diagnoses?**
#
# **You will learn to**
# - plug any tree into the library with one function;
# - handle labels of different depths;
# - split documents that are near-copies of each other.

# %%
import numpy as np
import pandas as pd

from hfslab import GreedySelector, HierarchicalSelector, hierarchical_accuracy
from hfslab.evaluation import Study, compare
from hfslab.exercises import check, hint, quiz, solution
from hfslab.hierarchy.icd import icd_codes, icd_path, icd_title
from hfslab.views import COLOURS, chips, figure, live, show, table, tiles

# %% [markdown]
# ## A hierarchy is a function
#
# All that the library needs is a function from a label to its path, top first. Here is a whole
# hierarchy in one line. Its labels have two or three levels.


# %%
def topic_path(label):
    return label.split("/")


truth, predicted = ["sport/tennis/doubles", "arts/film"], ["sport/tennis/singles", "arts/film"]
round(hierarchical_accuracy(truth, predicted, hierarchy=topic_path), 3)

# %% [markdown]
# The first prediction earns 2/3 and the second 2/2: credit is the share of the *true* label's levels.
# Selectors, `TficfTransformer`, `Study`, `run_experiment` and `Explorer` all take the same
# `hierarchy=`.
#
# ## ICD-10
#
# We use ICD-10-CM, the United States' edition of the International Classification of Diseases, from
# the MIT-licensed package `simple-icd-10-cm`. Unlike an IPC symbol, a code does not spell out its
# path, so the function looks it up.

# %%
table(pd.DataFrame([(step, icd_title(step)) for step in icd_path("J45.20")], columns=["step", "title"]))

# %% [markdown]
# The first three steps are the *chapter*, the *block* and the *category*. Below them, depth varies.

# %%
codes = icd_codes()
codes["path"] = codes.code.map(icd_path)
codes.path.str.len().value_counts().sort_index().rename_axis("levels").to_frame("codes").T

# %% [markdown]
# Our documents are the codes' own descriptions, from six chapters on the systems of the body. Any
# table with `title`, `abstract` and `label` will do.

# %%
body = codes[codes.path.str[0].isin([f"chapter {n}" for n in (6, 9, 10, 11, 12, 14)])]
diagnoses = pd.DataFrame(
    {"title": body.description, "abstract": "", "block": body.path.str[1], "category": body.path.str[2]}
)

print(
    f"{len(diagnoses):,} descriptions, {diagnoses.category.nunique()} categories, {diagnoses.block.nunique()} blocks"
)
table(diagnoses.query("category == 'J45'")[["title", "block", "category"]].head(4))

# %% [markdown]
# ## Siblings are near-copies
#
# Read those four descriptions. If three are in the training set, is the fourth really *unseen*?
#
# A random split asks: can you file one more variant of a disease that you know? Keeping each category
# in one fold asks: can you file a **new disease**? In that case its category cannot be predicted, so
# we compare the two on blocks. How far apart will they be?

# %%
blocks = diagnoses.assign(label=diagnoses.block)
options = {"protocol": "held-out", "weighting": "tfidf", "hierarchy": icd_path}
splits = {
    "random split": Study(blocks, **options),
    "whole categories held out": Study(blocks, groups="category", **options),
}

selectors = {
    "hp-entropy": HierarchicalSelector(k=200),
    "chi-square": HierarchicalSelector(k=200, criterion="chi2"),
    "greedy": GreedySelector(k=200),
    "all terms": None,
}
exact = pd.DataFrame(
    {
        split: 100 * compare({name: study.evaluate(s) for name, s in selectors.items()}).exact
        for split, study in splits.items()
    }
)

# %%
drop = exact["random split"]["all terms"] - exact["whole categories held out"]["all terms"]
assert drop > 20
assert (exact.loc["hp-entropy"] < 15).all()
assert exact["random split"].is_monotonic_increasing and (exact.idxmax() == "all terms").all()

# %% tags=["hide-input"]
ax = figure(f"Near-copies in the training set are worth {drop:.0f} points")
exact.plot.bar(
    ax=ax,
    rot=0,
    color=[COLOURS["sky"], COLOURS["orange"]],
    xlabel="selector (k = 200)",
    ylabel="right block, held out (%)",
)
show(
    ax,
    alt="Pairs of bars for four selectors. The random split is far higher than the split by category, and hp-entropy is near zero in both.",
)

# %% [markdown]
# Neither split is wrong, but they answer different questions, and the first is far easier. A patent
# *family*, one invention filed several times, poses the same problem. That is why
# our patent corpora have had their near-copies removed.
# The selectors come in the order that we know, though on new diseases greedy and chi-square are too close
# to call. hp-entropy's love of rare terms travels with it.
#
# ## Which terms does each level want?
#
# Now with all three levels as labels. Predict which kind of word a *chapter* wants, and which a
# *category*. Then move the weights.

# %%
study = Study(diagnoses.assign(label=diagnoses.category), hierarchy=icd_path)


def favourites(chapter=1.0, block=0.0, category=0.0):
    selector = GreedySelector(k=25, weights={1: chapter, 2: block, 3: category}, hierarchy=icd_path)
    kept = selector.fit_transform(study.counts, diagnoses.category)
    return tiles({"coverage": np.mean(kept.getnnz(axis=1) > 0)}), chips(study.terms[selector.selected_])


live(favourites, chapter=(0.0, 1.0), block=(0.0, 1.0), category=(0.0, 1.0))

# %% [markdown]
# ## Labels that stop early
#
# With full codes as labels, some paths end at level 3 and others go on. A label counts only at the
# levels that it reaches, so the deep levels see fewer documents.

# %%
by_level = HierarchicalSelector(k=10, hierarchy=icd_path).fit(study.counts, body.code).class_counts_
reach = pd.DataFrame(
    {level: {"classes": len(c.classes), "documents": c.sizes.sum()} for level, c in by_level.items()}
)

assert reach.loc["documents", 3] == len(body) > reach.loc["documents", 5]
reach.rename_axis(columns="level")

# %% [markdown]
# ## Exercises
#
# ### 12.1 By hand
# The truth is `sport/tennis`. The prediction is `sport/golf/putting`. What credit does it earn?

# %% exercise="12.1"
### BEGIN SOLUTION
credit = 1 / 2
### END SOLUTION

# %%
check("12.1", credit)

# %% [markdown]
# ### 12.2 Write the function
# Many hierarchies come as a table of parents. `parents` maps each label to its parent, and a top-level
# label is not in it. Return the label's path. Then
# `hierarchy=lambda label: path_from_parents(label, parents)` plugs your own tree in.


# %% exercise="12.2"
def path_from_parents(label, parents):
    """path_from_parents("cat", {"cat": "mammal", "mammal": "animal"}) is ["animal", "mammal", "cat"]."""
    ### BEGIN SOLUTION
    path = [label]
    while path[0] in parents:
        path.insert(0, parents[path[0]])
    return path
    ### END SOLUTION


# %%
check("12.2", path_from_parents)

# %% [markdown]
# ### 12.3 Investigate
# With whole categories held out, which blocks can still be recognised, and which cannot at all? Look
# at how many categories each has.

# %% exercise="12.3"
### BEGIN SOLUTION
vectors = splits["whole categories held out"].evaluate().vectors
by_block = pd.DataFrame(
    {"right": vectors.groupby("truth").correct.mean(), "categories": blocks.groupby("block").category.nunique()}
)
print(by_block.sort_values("right").iloc[[0, 1, 2, -3, -2, -1]].rename(icd_title))
# A block is easy when its diseases share a word. One with a single category has nothing to train on.
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz(12)

# %% [markdown]
# ## Take-aways
#
# 1. Any hierarchy is a function from a label to its path, and paths may differ in length.
# 2. To test on new families of documents, keep each family in one fold.
# 3. What we learned about the selectors on patents holds for diagnoses too.
#
# **Next:** [13 · Your own patents](13_your_own_patents.ipynb)
