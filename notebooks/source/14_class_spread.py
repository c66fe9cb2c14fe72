# %% [markdown]
# # 14 · Spread within a class: FS(t)
#
# Two terms are equally common in a class. One turns up in every patent, the other in bursts in a few.
# **Which would you keep?** Most scores say the first. A study of finding definitions in Chinese
# aviation texts argues for the second: a burst may mark a small topic inside the class.
#
# Our copy of that study lacks its equations. It describes the parts in words, and **the formulas here
# are our reconstruction**.
#
# **You will learn to**
# - score a term by its differences between classes and within them;
# - test one ingredient of a score by [ablation](reference/glossary.ipynb#ablation);
# - judge an imbalanced task by F1 and F2.

# %%
from functools import partial

import numpy as np
import pandas as pd
from sklearn.feature_selection import SelectKBest, chi2

from hfslab import HierarchicalSelector, load_patents
from hfslab.evaluation import Study
from hfslab.evaluation.controls import random_scores
from hfslab.evaluation.sweeps import RACE
from hfslab.exercises import check, hint, quiz, solution
from hfslab.related import CLASS_SPREAD, class_spread
from hfslab.views import SELECTOR_COLOURS, bars, chips, figure, live, panels, show, tiles

# %% [markdown]
# ## Six documents by hand
#
# There are three classes of two documents. FS(t) starts from each term's *share* of a document.

# %%
toy = pd.DataFrame(
    [(2, 1, 1), (0, 1, 3), (0, 1, 3), (0, 1, 3), (1, 1, 2), (1, 1, 2)],
    index=list("AABBCC"),
    columns=list("abc"),
)
shares = toy.div(toy.sum(axis=1), axis=0)
mean, deviation = shares.groupby(level=0).mean(), shares.groupby(level=0).std(ddof=0)
shares.T

# %% [markdown]
# Look at term *a*. It has the same mean share in classes A and C, but in A it comes in one burst.
#
# The score has three parts for each class. **Between:** how far the class's mean is from the mean of
# all the classes. **Within:** how uneven the term is inside the class. **Weight:** how much of the term
# is here, allowing for the size of the class.

# %%
between = (mean - mean.mean()) ** 2 / mean.mean()
within = (deviation / mean).fillna(0)

here = toy.groupby(level=0).sum()
weight = np.log(1 + (here / (toy.sum() - here + 1)) / (2 / 4))  # 2 documents here, 4 elsewhere
pd.DataFrame({"between": between.a, "within": within.a, "weight": weight.a}).round(3)

# %% [markdown]
# Multiply, and add up over the classes. Which term will score zero? Decide, then run the cell.

# %%
by_hand = (weight * between * (1 + within)).sum()

assert np.allclose(by_hand, class_spread(toy, toy.index))
by_hand.round(6).to_dict()

# %% [markdown]
# Term *b* has the same share everywhere, so it gets nothing. Now hand out twelve occurrences of a term
# among the four documents of one class. The total never changes. Does the score?


# %%
def burst(documents=4):
    counts = np.zeros(12)
    counts[:documents] = 12 / documents
    X, y = np.column_stack([counts, 20 - counts]), np.repeat(["A", "B", "C"], 4)
    scores = {"FS(t)": class_spread(X, y)[0], "without within": class_spread(X, y, within=False)[0]}
    return "Counts in class A:", chips(counts[:4].astype(int)), bars(scores, top=1.2)


live(burst, documents=(1, 4))

# %% [markdown]
# ## On real patents
#
# `class_spread` is a score function for scikit-learn's selectors, and `CLASS_SPREAD` is the same score
# as a criterion for ours. Here are its favourites at the top and at the bottom of the tree.

# %%
patents = load_patents("exp1")
study = Study(patents, **RACE)  # held out, as in lesson 10

selector = HierarchicalSelector(k=10, criterion=CLASS_SPREAD).fit(study.counts, patents.label)
for level in (1, 5):
    print(f"level {level}:", *study.terms[selector.reselect(weights={level: 1}).selected_])

# %% [markdown]
# Now a race on the 80 subgroups, selecting inside each fold. We score by macro-F1, the mean of each
# class's F1. Random terms are the [control](reference/glossary.ipynb#control). The ablation is FS(t) without its *within* part: if
# bursts help, it should lose.

# %%
from sklearn.metrics import f1_score

makers = {
    "FS(t)": lambda k: SelectKBest(class_spread, k=k),
    "FS(t) without within": lambda k: SelectKBest(partial(class_spread, within=False), k=k),
    "chi-square": lambda k: SelectKBest(chi2, k=k),
    "hp-entropy": lambda k: HierarchicalSelector(k),
    "random terms": lambda k: SelectKBest(random_scores, k=k),
}
sizes = [50, 200, 500, 1800]


# %%
def macro_f1(outcome):
    truth, predicted = outcome.vectors.truth, outcome.vectors.predicted.fillna("none")
    return 100 * f1_score(truth, predicted, labels=truth.unique(), average="macro")


def race(makers):
    outcomes = study.evaluate_all([make(k) for make in makers.values() for k in sizes], progress="Racing")
    return pd.DataFrame(np.reshape(list(map(macro_f1, outcomes)), (len(makers), -1)), list(makers), sizes).T


# %%
curves = race(makers)

assert (curves["chi-square"] > curves["FS(t)"]).all()
assert (curves["FS(t) without within"] > curves["FS(t)"])[:3].all()

# %% tags=["hide-input"]
ax = figure("As we first read it, FS(t) trails chi-square, and rewarding bursts makes it worse")
curves.plot(
    ax=ax,
    logx=True,
    marker="o",
    color=SELECTOR_COLOURS,
    xlabel="k, terms kept (log scale)",
    ylabel="macro-F1, held out (%)",
)
ax.set_xticks(sizes, sizes)
ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
show(
    ax,
    alt="Five rising curves. Chi-square is highest, then FS(t) without its within part, then FS(t). Random terms and hp-entropy are far below.",
)

# %% [markdown]
# The ablation wins. The burstiest term of all is one that a single patent repeats, and we know from
# lesson 09 what such terms are worth.
#
# ## A second reading
#
# Before blaming the study, suspect our formula. Dividing the *between* part by the term's mean share was
# our idea, and it also lifts rare terms. The study speaks only of a variance, and of a parabola. So try
# the plain squared difference. Will the ablation still win?

# %%
second = partial(class_spread, relative=False)
rematch = {
    "FS(t), second reading": lambda k: SelectKBest(second, k=k),
    "the same without within": lambda k: SelectKBest(partial(second, within=False), k=k),
}
again = curves[["chi-square", "FS(t)"]].join(race(rematch))

for rival in ("chi-square", "the same without within"):
    assert (again["FS(t), second reading"] - again[rival]).abs().max() < 4
again.T.rename_axis(columns="macro-F1 at k =").round(1)

# %% [markdown]
# Now FS(t) keeps up with chi-square, and the within part neither helps nor harms. But this is the best of
# six other readings that we tried on these same patents, and the best of six is partly luck. So check
# it on patents that had no say in the choice.

# %%
others = Study(load_patents("exp2").loc[lambda p: ~p.id.isin(patents.id)], **RACE)
scores = {"chi-square": chi2, "FS(t)": class_spread, "FS(t), second reading": second}
confirmed = {name: macro_f1(others.evaluate(SelectKBest(f, k=200))) / 100 for name, f in scores.items()}

assert confirmed["FS(t), second reading"] > max(confirmed["FS(t)"], confirmed["chi-square"] - 0.03)
print(f"Macro-F1 at k = 200, held out, on {len(others.patents):,} other patents:")
tiles(confirmed)

# %% [markdown]
# ## The study's own kind of task
#
# Eighty classes were not what the score was made for. The study had two classes, one of them rare, and
# kept a quarter of the terms. So take one group against the rest: computer security, `G06F 21`.

# %%
is_security = patents.label.str.startswith("G06F 21/")
tiles({"in the group": is_security.mean(), "accuracy of always saying no": 1 - is_security.mean()})

# %% [markdown]
# Accuracy is no use here. *Precision* is the share of alarms that are right, and *recall*, in its usual
# sense, is the share of true cases that are found. F1 balances the two, and F2 counts recall for more.
#
# $$F_\beta = \frac{(1 + \beta^2) \cdot \text{precision} \cdot \text{recall}}{\beta^2 \cdot \text{precision} + \text{recall}}$$
#
# We use the study's two classifiers. A *balanced* random forest shows each tree equally many cases of
# each class.

# %%
from imblearn.ensemble import BalancedRandomForestClassifier
from sklearn.feature_selection import SelectPercentile
from sklearn.metrics import fbeta_score
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

classifiers = {
    "balanced forest": BalancedRandomForestClassifier(
        sampling_strategy="all", replacement=True, bootstrap=False, random_state=0
    ),
    "naive Bayes": MultinomialNB(fit_prior=False),
}


# %%
def f_scores(score, classifier, percent=25):
    model = make_pipeline(SelectPercentile(score, percentile=percent), classifier)
    predicted = cross_val_predict(model, study.counts, is_security, cv=study.splits)
    return {f"F{beta}": fbeta_score(is_security, predicted, beta=beta) for beta in (1, 2)}


scores["random terms"] = random_scores
binary = {
    name: pd.DataFrame({s: f_scores(f, classifier) for s, f in scores.items()})
    for name, classifier in classifiers.items()
}

# %%
for result in binary.values():
    for reading in ("FS(t)", "FS(t), second reading"):
        assert (abs(result[reading] - result["chi-square"]) < 0.07).all()
        assert (result[reading] > result["random terms"]).all()

# %% tags=["hide-input"]
axes = panels(
    "With two classes and a quarter of the terms, both readings are close to chi-square",
    list(binary),
    x="measure",
    y="score, held out",
    sharey=True,
)
for ax, result in zip(axes, binary.values()):
    result.plot.bar(ax=ax, rot=0, color=SELECTOR_COLOURS, legend=ax is axes[0], ylim=(0, 1.05))
show(
    ax,
    alt="Bars of F1 and F2 for two classifiers. Both readings of FS(t) are about level with chi-square, and all are above random terms.",
)

# %% [markdown]
# That agrees with the study, which found FS(t) about level with the usual scores. The loss on 80
# classes was a finding about our first formula, not about the authors' idea.
#
# ## Exercises
#
# ### 14.1 By hand
# A classifier raises 40 alarms. 20 of them are right, and there were 25 true cases. What is its F2, to
# two decimals?

# %% exercise="14.1"
### BEGIN SOLUTION
f2 = 5 * 0.5 * 0.8 / (4 * 0.5 + 0.8)
### END SOLUTION

# %%
check("14.1", f2)

# %% [markdown]
# ### 14.2 Write the function
# For the documents of one class, `counts` holds a term's occurrences and `lengths` each document's
# length, as NumPy arrays. Return the *within* part. It is 0 if the term is absent.


# %% exercise="14.2"
def within_part(counts, lengths):
    """within_part(np.array([2, 0]), np.array([4, 4])) is 1."""
    ### BEGIN SOLUTION
    shares = counts / lengths
    return shares.std() / shares.mean() if shares.any() else 0
    ### END SOLUTION


# %%
check("14.2", within_part)

# %% [markdown]
# ### 14.3 Investigate
# If one-patent bursts are the trouble, barring rare terms should help. Try `CLASS_SPREAD` at k = 200
# with a few values of `min_df`. How much of the gap to chi-square closes?

# %% exercise="14.3"
### BEGIN SOLUTION
for min_df in (1, 5, 10, 20):
    floored = HierarchicalSelector(k=200, weights={5: 1}, criterion=CLASS_SPREAD, min_df=min_df)
    print(f"min_df {min_df}: {macro_f1(study.evaluate(floored)):.1f}")
print(f"chi-square: {curves['chi-square'][200]:.1f}")
# A floor on document frequency repairs most of the damage.
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz(14)

# %% [markdown]
# ## Take-aways
#
# 1. FS(t) rewards a term for differing between classes, and for being uneven within one.
# 2. Our first reading lost on 80 classes, and our second did not. In neither did rewarding bursts clearly help.
# 3. On an imbalanced task, use F1 or F2. There FS(t) holds its own.
#
# **Next:** [15 · The cloud classifier](15_cloud_classifier.ipynb)
