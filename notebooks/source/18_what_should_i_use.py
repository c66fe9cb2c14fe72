# %% [markdown]
# # 18 · What should I use?
#
# You have met five papers, and each makes a case for its method. Each used its own data and its own
# measure. **What happens when they all run the same race?**
#
# **You will learn to**
# - put very different methods on the same folds;
# - weigh accuracy against size and time;
# - give each paper a verdict that your evidence can bear.

# %%
import time
from functools import partial

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from hfslab import GreedySelector, HierarchicalSelector, load_patents
from hfslab.corpus import texts_of
from hfslab.evaluation import Study, compare
from hfslab.evaluation.sweeps import RACE, SELECTORS
from hfslab.exercises import check, hint, quiz, solution
from hfslab.related import CloudClassifier, CompressionVectorizer, ViewpointMap, class_spread
from hfslab.selection import table_2
from hfslab.views import SELECTOR_COLOURS, STRATEGY_COLOURS, live, panels, progress, show, table

# %% [markdown]
# ## Why the rules matter
#
# Two methods report on the same hundred patents. Which is better?

# %%
reports = pd.DataFrame({"answered": [10, 100], "right": [9, 40]}, index=["cautious", "bold"])
reports.assign(own_accuracy=reports.right / reports.answered, over_all_patents=reports.right / 100)

# %% [markdown]
# Each wins by one measure. So we fix the rules first: the task is the subgroup of each patent in `exp1`,
# on the same five held-out folds, scored over **all** patents. Selectors keep 100 terms and feed the same
# SVM, as in lesson 10.

# %%
patents = load_patents("exp1")
study = Study(patents, **RACE)

selectors = {name: make(100) for name, make in SELECTORS.items() if name not in ("hp-entropy", "all terms")}
selectors |= {
    f"hp-entropy, {name}": HierarchicalSelector(100, **table_2()[name])
    for name in ("Traditional", "P-1", "W-1")
}
selectors |= {
    "information gain": HierarchicalSelector(100, criterion="information-gain"),
    "FS(t)": SelectKBest(class_spread, k=100),
    "FS(t), second reading": SelectKBest(partial(class_spread, relative=False), k=100),
}

# %% [markdown]
# The other methods are not selectors, so each makes its own predictions on those folds. A map is not
# even a classifier: we let each node vote for the commonest label of its training patents, and train it
# for five rounds to save time.


# %%
def by_map():
    predicted = np.empty(len(patents), dtype=object)
    for train, test in study.splits:
        som = ViewpointMap(side=10, epochs=5).fit(study.counts[train])
        votes = patents.label[train].groupby(som.nodes_).agg(lambda labels: labels.mode()[0])
        predicted[test] = list(map(votes.get, som.predict(study.counts[test])))
    return study.score(predicted)


def by_pipeline(X, *steps):
    return study.score(cross_val_predict(make_pipeline(*steps), X, patents.label, cv=study.splits))


# %%
def by_svm(selector=None, **changes):  # a new study, so that nobody is timed on cached work
    return Study(patents, **RACE | changes).evaluate(selector)


def by_compression(selection):
    return by_pipeline(
        texts_of(patents),
        CompressionVectorizer(selection=selection),
        StandardScaler(),
        clone(RACE["classifier"]),
    )


# %%
entrants = {name: (100, lambda s=selector: by_svm(s)) for name, selector in selectors.items()} | {
    "all terms": (len(study.terms), by_svm),
    "all terms, TFICF": (len(study.terms), lambda: by_svm(weighting="tficf")),
    "cloud classifier": (
        500,
        lambda: by_pipeline(study.counts, TfidfTransformer(), CloudClassifier(damping=0.01)),
    ),
    "PRDC, independent": (20, lambda: by_compression("independent")),
    "PRDC, random": (20, lambda: by_compression("random")),
    "map of 100 nodes": (len(study.terms), by_map),
}

# %% [markdown]
# ## The race
#
# Write down your top three, and your last. Then run the cell. `size` is the number of features, and
# `seconds` covers all five folds on this machine.

# %%
outcomes, costs = {}, {}
for name, (size, run) in progress(entrants.items(), "Racing"):
    start = time.perf_counter()
    outcomes[name] = run()
    costs[name] = {"size": size, "seconds": time.perf_counter() - start}

scores = 100 * compare(outcomes)[["hierarchical", "hierarchical_ci", "exact", "coverage"]]
results = scores.join(pd.DataFrame.from_dict(costs, orient="index")).sort_values(
    "hierarchical", ascending=False
)
table(results.round(1).rename_axis("method"), digits=1)

# %%
assert results.index[0] == "all terms" and results.query("size <= 100").index[0] == "greedy"

# %% tags=["hide-input"]
axes = panels(
    "All terms win outright; among small models, greedy selection does",
    ["hierarchical (%)", "exact (%)", "coverage (%)", "features", "seconds"],
    height=4.6,
    sharey=True,
)
known = SELECTOR_COLOURS | {
    f"hp-entropy, {name}": STRATEGY_COLOURS[table_2()[name]["strategy"]] for name in table_2()
}
for ax, column in zip(axes, ["hierarchical", "exact", "coverage", "size", "seconds"]):
    ax.barh(
        results.index,
        results[column],
        color=[known.get(name, "#B0B7C3") for name in results.index],
        log=column == "size",
    )
axes[0].invert_yaxis()
axes[2].set_xlabel("exp1, held out; a zero vector scores 0")
show(
    ax,
    alt="Five panels of bars for all the methods, sorted by hierarchical accuracy. All terms is first, greedy is the best of size 100, and the hp-entropy settings are last.",
)

# %% [markdown]
# The best method depends on what you can afford. Set your limits.


# %%
def shortlist(most_features=100, most_seconds=10.0, judged_by="hierarchical"):
    allowed = results[(results["size"] <= most_features) & (results.seconds <= most_seconds)]
    if allowed.empty:
        return "Nothing fits those limits."
    return table(allowed.nlargest(4, judged_by).round(1).rename_axis("method"), digits=1)


live(
    shortlist,
    most_features=[20, 100, 500, 10_000],
    most_seconds=(0.5, 20.0, 0.5),
    judged_by=["hierarchical", "exact", "coverage"],
)

# %% [markdown]
# ## A verdict on each paper
#
# We put each claim as a duel, paired patent by patent. It is *supported* if the paper's method leads by
# more than the 95% interval, and *contradicted* if it trails by as much.

# %%
from sklearn.feature_selection import chi2

outcomes["SVM on 500 terms"] = study.evaluate(SelectKBest(chi2, k=500))
outcomes["greedy, level 5"] = study.evaluate(GreedySelector(100, weights={5: 1}))
duels = {
    "Chen and Chiu: summed hp-entropy beats level 5 alone": ("hp-entropy, W-1", "hp-entropy, Traditional"),
    "Chen and Chiu: TFICF suits classes better than (sublinear) TF-IDF": ("all terms, TFICF", "all terms"),
    "Chen and Chiu: the tree helps to choose terms (tried with greedy)": ("greedy", "greedy, level 5"),
    "FS(t) is as good as chi-square (our second reading)": ("FS(t), second reading", "chi-square"),
    "Clouds beat the SVM": ("cloud classifier", "SVM on 500 terms"),
    "Independent dictionaries beat random ones": ("PRDC, independent", "PRDC, random"),
}


# %%
def verdict(method, rival):
    row = 100 * compare({name: outcomes[name] for name in (method, rival)}, baseline=rival).loc[method]
    word = "no clear difference"
    if abs(row.lead) > row.lead_ci:
        word = "supported" if row.lead > 0 else "contradicted"
    return {"lead (points)": f"{row.lead:+.1f} ± {row.lead_ci:.1f}", "in this race": word}


table(pd.DataFrame({claim: verdict(*pair) for claim, pair in duels.items()}).T.rename_axis("claim"))

# %% [markdown]
# Be wary of the first row. As lesson 09 found, ties leave those two settings almost nothing to differ on.

# %%
pair = (outcomes[f"hp-entropy, {name}"].choices for name in ("W-1", "Traditional"))
differing = [len(set(ours.terms) - set(theirs.terms)) for ours, theirs in zip(*pair)]

assert sum(differing) == 1
print("Terms that differ, in each fold:", differing)

# %% [markdown]
# The whole gap is one term in one fold. An interval covers the luck of the test patents, not the luck of
# the selection, so that row is better read as *no difference*.
#
# MultiSOM's claim is about its own measure, F, which cannot enter this race. Lesson 17 found no clear
# lead for viewpoint maps, and a measure that shuffled maps pass almost as well.
#
# Read the verdicts narrowly. They are about one task, on short patents, and four of the five methods are
# our reconstructions. The two readings of FS(t) show how much can hang on one guess. And neither the map
# nor PRDC was made to tell 80 subgroups apart.
#
# ## Your capstone
#
# Now run a race of your own. Export a search that you care about (lesson 13), or bring another hierarchy
# (lesson 12), and write a notebook that:
#
# 1. asks one question, and states a prediction before any result;
# 2. says what the data holds, and what you left out;
# 3. compares at least three methods on the same held-out folds, with a baseline and a control;
# 4. gives intervals, and one figure whose title is the finding;
# 5. ends with advice, and with what your experiment cannot show.
#
# ## Exercises
#
# ### 18.1 By hand
# Method A covers 20% of the patents, at 90% accuracy. Method B covers 95%, at 60%. What is the winner's
# `exact` in our race, from 0 to 1?

# %% exercise="18.1"
### BEGIN SOLUTION
winning_score = max(0.2 * 0.9, 0.95 * 0.6)
### END SOLUTION

# %%
check("18.1", winning_score)

# %% [markdown]
# ### 18.2 Write the function
# `results` maps each method's name to `(size, score)`. Return the name of the smallest method whose
# score is at most `margin` below the best.


# %% exercise="18.2"
def good_enough(results, margin):
    """good_enough({"a": (7000, 77), "b": (500, 76), "c": (100, 71)}, 1) is "b"."""
    ### BEGIN SOLUTION
    best = max(score for size, score in results.values())
    close = [name for name, (size, score) in results.items() if score >= best - margin]
    return min(close, key=lambda name: results[name][0])
    ### END SOLUTION


# %%
check("18.2", good_enough)

# %% [markdown]
# ### 18.3 Investigate
# Some exports have no abstracts. Race a few selectors on titles alone. How much is lost, and does the
# order change?

# %% exercise="18.3"
### BEGIN SOLUTION
titles = Study(patents.assign(abstract=""), **RACE)
on_titles = compare(
    {name: titles.evaluate(SELECTORS[name](100)) for name in ("all terms", "greedy", "chi-square")}
)
print((100 * on_titles[["hierarchical", "coverage"]]).round(1))
# Titles carry much of the signal, but with 100 terms, coverage becomes the limit.
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz(18)

# %% [markdown]
# ## Take-aways
#
# 1. Start with all the terms and a linear classifier. It is simple, and hard to beat.
# 2. If the model must be small or readable, select greedily, with the tree.
# 3. Fix the rules before the race, and let a verdict say no more than the race can show.
#
# **Next:** [19 · Scaling up](19_scaling_up.ipynb)
