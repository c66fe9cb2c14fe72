# %% [markdown]
# # 10 · Better selectors
#
# hp-entropy memorises. But the question behind it was a good one. **With room for only a hundred
# terms, which should you keep, and does the tree really help?**
#
# **You will learn to**
# - repair a score so that evidence counts, with [posterior entropy](reference/glossary.ipynb#posterior-entropy);
# - avoid redundant terms with [greedy selection](reference/glossary.ipynb#greedy-selection);
# - compare selectors fairly, and isolate one ingredient by [ablation](reference/glossary.ipynb#ablation).

# %%
import numpy as np
import pandas as pd

from hfslab import GreedySelector, hp_entropy, load_patents
from hfslab.evaluation import Study, compare
from hfslab.evaluation.sweeps import RACE, SELECTORS, load_sweep, spot_check
from hfslab.exercises import check, hint, quiz, solution
from hfslab.selection import posterior_entropy
from hfslab.views import COLOURS, SELECTOR_COLOURS, bars, chips, live, panels, show, tiles

# %% [markdown]
# ## First repair: let evidence count
#
# A floor on [document frequency](reference/glossary.ipynb#document-frequency), `min_df`, only moves the problem: hp-entropy then picks the rarest
# terms that are still allowed.
#
# Better to ask the question that we care about: *given that a patent has this term, how unsure am I of
# its class?* Turn the class counts into shares that do add up to 1, and take their entropy. To keep one
# document from looking certain, first spread five imaginary ones, or *pseudo-documents*, over the classes.

# %%
with_term = np.array([6, 0, 0, 0])
q = (with_term + 5 / 4) / (with_term.sum() + 5)
by_hand = -(q * np.log2(q)).sum() / np.log2(4)  # scaled to run from 0 to 1

assert np.isclose(by_hand, posterior_entropy([with_term], [30] * 4)[0])
print(f"shares {q.round(2)}, entropy {by_hand:.3f}")

# %% [markdown]
# The library also evens out unequal class sizes. Here is a term confined to one of four classes of 30.
# As it appears in more documents, which way should its score go?

# %%
confined = [[n, 0, 0, 0] for n in (1, 2, 5, 10)]
scores = pd.DataFrame(
    {"hp-entropy": hp_entropy(confined, [30] * 4), "posterior entropy": posterior_entropy(confined, [30] * 4)},
    index=[1, 2, 5, 10],
)

assert scores["hp-entropy"].is_monotonic_increasing and scores["posterior entropy"].is_monotonic_decreasing
scores.rename_axis("documents").T.round(3)

# %% [markdown]
# Two textbook scores also reward evidence. **Chi-square** measures how far a term's counts are from an
# even spread, and **information gain** how much its presence or absence tells about the class. All are
# values of `criterion=`.
#
# ## Second repair: do not say it twice
#
# All these scores judge each term alone. Among chi-square's first 50 terms, which pairs tend to occur in
# the same patents?

# %%
patents = load_patents("exp1")
study = Study(patents, **RACE)  # held out; the race below explains the rest


def close_pairs(selector):
    kept = selector.fit(study.counts, patents.label).get_support()
    together = pd.DataFrame(study.counts[:, kept].toarray() > 0, columns=study.terms[kept]).corr().stack()
    return [f"{a} + {b}" for (a, b), r in together.sort_values(ascending=False).items() if a < b and r > 0.4]


by_chi_square = close_pairs(SELECTORS["chi-square"](50))
chips(by_chi_square, SELECTOR_COLOURS["chi-square"])

# %% [markdown]
# Once you have *parking*, *occupancy* adds little. Greedy selection asks, at each step,
# which term best explains **what is still unexplained**.
#
# To measure that, give each class a column of 0s and 1s, its *target*, and predict it from a weighted sum
# of the terms. `lstsq` finds the best weights, which is called *regression*. The share *explained* is how
# much of the squared error that removes. In this toy, *cell* is nearly a copy of *battery*. Which term
# will be chosen second?

# %%
toy = pd.DataFrame(
    {"battery": [1, 1, 1, 0, 0, 0, 0, 0], "cell": [1, 1, 1, 0, 0, 0, 0, 1], "pixel": [0, 0, 0, 1, 0, 0, 0, 0]}
)
targets = pd.get_dummies(list("AAABBCCC")).astype(float)


def explained(terms):
    X = toy[terms].assign(constant=1)
    residual = targets - X.to_numpy() @ np.linalg.lstsq(X, targets)[0]
    return round(float(1 - residual.var().sum() / targets.var().sum()), 2)


# %%
alone = {term: explained([term]) for term in toy}
added = {term: explained(["battery", term]) for term in ("cell", "pixel")}

assert alone["battery"] > alone["cell"] > alone["pixel"] and added["pixel"] > added["cell"]
print("share explained alone:", alone, "\nwith battery:", added)

# %% [markdown]
# `GreedySelector` does this with a *ridge* regression, which also penalises large weights, so that a rare
# term cannot count for much. Its targets are the classes of **all five levels**.
# So a term is worth having if it only gets a patent into the right neighbourhood. Its 50 terms
# repeat each other less.

# %%
by_greedy = close_pairs(GreedySelector(k=50))

assert "occupancy + parking" in by_chi_square and len(by_greedy) < len(by_chi_square) / 2
chips(by_greedy, SELECTOR_COLOURS["greedy"])

# %% [markdown]
# ## A fair race
#
# Everyone gets the same k = 100, the same five held-out folds, sublinear [TF-IDF](reference/glossary.ipynb#tf-idf) and the same SVM. A zero
# vector now scores 0, so nobody gains by skipping hard patents. `exact` and `hierarchical` are the two
# accuracies over **all** patents. Random terms are the [control](reference/glossary.ipynb#control), and all terms the yardstick.

# %%
selectors = {name: make(100) for name, make in SELECTORS.items()}
outcomes = dict(zip(selectors, study.evaluate_all(list(selectors.values()), progress="Racing")))
race = 100 * compare(outcomes, baseline="chi-square")

assert race.lead["greedy"] > race.lead_ci["greedy"] and race.lead["posterior entropy"] < 0
race.sort_values("hierarchical", ascending=False).round(1)

# %% [markdown]
# Read each `_ci` as "plus or minus": this *95% interval* shows how far the luck of the test patents could
# move the figure. The `lead` over chi-square is *paired*: taken patent by patent, so that hard patents
# cancel out. Greedy's is larger than its interval. Posterior entropy is a great repair of hp-entropy, and still
# loses to plain chi-square.
#
# Predict whether greedy's lead grows or shrinks with k. Then try it.

# %%
from ipywidgets import SelectionSlider


def duel(k, challenger="greedy"):
    runs = {name: study.evaluate(SELECTORS[name](k)) for name in (challenger, "chi-square")}
    pair = compare(runs, baseline="chi-square")
    lead = f"{100 * pair.lead[challenger]:+.1f} ± {100 * pair.lead_ci[challenger]:.1f} points"
    scores = bars(pair.hierarchical, pair.index.map(SELECTOR_COLOURS), top=1, form="{:.1%}")
    return tiles({"lead in hierarchical accuracy": lead}), scores


live(duel, k=SelectionSlider(options=[10, 20, 50, 100, 200, 400], value=20), challenger=list(SELECTORS))

# %% [markdown]
# The full race, on both corpora and into the thousands of terms, takes a while: it is the command
# `hfslab sweep selectors`. We load its saved table, and recompute a few rows to be sure of it.

# %%
sweep = load_sweep("selectors").sort_values("k")
assert spot_check("selectors", rows=[0, 6, 13]) < 0.005

# %% tags=["hide-input"]
axes = panels(
    "Greedy selection leads when terms are few; with many, the good selectors meet",
    ["exp1", "exp2"],
    x="k (log scale)",
    y="hierarchical accuracy, held out (%)",
    height=4,
    sharey=True,
)
for ax, (_, results) in zip(axes, sweep.groupby("corpus")):
    for name in SELECTORS:
        rows = results[results.selector == name]
        ax.errorbar(
            rows.k,
            100 * rows.hierarchical,
            100 * rows.hierarchical_ci,
            color=SELECTOR_COLOURS[name],
            label=name,
            linestyle="--" if name == "all terms" else "-",
        )
    ax.set_xscale("log")
    ax.set_xticks([50, 200, 500, 2000], [50, 200, 500, 2000])
ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
show(
    ax,
    alt="Curves against k for two corpora. Greedy is highest at small k, then chi-square. They approach the line for all terms, while hp-entropy and random terms stay far below.",
)

# %% [markdown]
# How small can a model be, and still come within a point of using every term?


# %%
def smallest_k(results):
    enough = results.query("selector == 'all terms'").hierarchical.max() - 0.01
    return results[results.hierarchical >= enough].groupby("selector").k.min().drop("all terms")


smallest = pd.DataFrame({corpus: smallest_k(rows) for corpus, rows in sweep.groupby("corpus")})

assert list(smallest.loc["greedy"]) == [2000, 2500] and (smallest.loc["chi-square"] == 2000).all()
assert (sweep.query("selector == 'greedy' and k >= 1000").lead < 0.01).all()
smallest.map("{:,.0f}".format, na_action="ignore").fillna("over 2,000")

# %% [markdown]
# Not very small. Of the sizes that we tried, it takes 2,000 to 2,500 terms, and greedy gets there no sooner
# than chi-square: by k = 1,000 its lead is under a point. The first hundred terms do most of the work, and
# the last points are spread thinly over thousands of rare ones.
#
# ## What does the hierarchy itself add?
#
# Greedy selection changed two things at once: it avoids redundancy, and it sees the tree. So take the
# tree away, and give it level 5 alone. As a control, give it a *shuffled* tree, with the same shape but
# the subgroups dealt out at random. This is `hfslab sweep ablation`.

# %%
ablation = load_sweep("ablation").query("targets != 'level 5 only'")
assert spot_check("ablation", rows=[0]) < 0.005

real, shuffled = (ablation[ablation.targets == name] for name in ("all levels", "shuffled tree"))
assert (real.lead > real.lead_ci)[real.k <= 100].all()
assert (real.lead < 0.01)[real.k == 500].all()
assert (shuffled.lead < shuffled.lead_ci).all()

# %% tags=["hide-input"]
axes = panels(
    "The real tree adds points when terms are few; a shuffled tree adds nothing", ["exp1", "exp2"], sharey=True
)
for ax, (_, results) in zip(axes, ablation.groupby("corpus")):
    lead, interval = (
        100 * results.pivot(index="k", columns="targets", values=column) for column in ("lead", "lead_ci")
    )
    lead.plot.bar(
        ax=ax,
        yerr=interval,
        rot=0,
        color=[SELECTOR_COLOURS["greedy"], COLOURS["sky"], COLOURS["grey"]],
        legend=ax is axes[1],
        ylabel="lead over level 5 alone (points)",
    )
show(
    ax,
    alt="Bars with intervals. All levels and level 3 alone lead by several points at k of 50, by less at 100, and by nothing at 500. The shuffled tree never leads.",
)

# %% [markdown]
# Now greedy's lead over chi-square can be split in two. Which part is larger?

# %%
by_size = {"index": ["corpus", "k"], "values": "hierarchical"}
flat_score = 100 * sweep.pivot(columns="selector", **by_size)["chi-square"]
greedy = 100 * load_sweep("ablation").query("k <= 100").pivot(columns="targets", **by_size)
parts = pd.DataFrame(
    {
        "from choosing terms together": (greedy["level 5 only"] - flat_score).dropna(),
        "from the tree": greedy["all levels"] - greedy["level 5 only"],
    }
)

assert (parts["from the tree"] > parts["from choosing terms together"]).all()
parts.round(1).rename_axis(columns="points")

# %% [markdown]
# So Chen and Chiu's central idea is right. When terms are scarce, the upper levels help to choose them.
# The gain is in *hierarchical* accuracy: the misses land nearer.
#
# ## What to use when
#
# | You want | Use |
# |:--|:--|
# | The best accuracy, at any size | All the terms. Select nothing. |
# | A small model, or terms that a person will read | `GreedySelector` |
# | A good choice in an instant, or a thousand terms and more | Chi-square |
# | The terms that mark each level, with weights to steer | `criterion="posterior-entropy"` |
# | To reproduce the paper | hp-entropy, and only for that |
#
# ## Exercises
#
# ### 10.1 By hand
# A selector covers 60% of the patents, and is exactly right on 60% of those. What is its `exact` in
# our race, from 0 to 1?

# %% exercise="10.1"
### BEGIN SOLUTION
exact = 0.6 * 0.6
### END SOLUTION

# %%
check("10.1", exact)

# %% [markdown]
# ### 10.2 Write the function
# `with_term` is a NumPy array of a term's class counts, for classes of equal size. Return its posterior
# entropy, with five pseudo-documents in all, scaled to run from 0 to 1.


# %% exercise="10.2"
def my_posterior_entropy(with_term):
    """my_posterior_entropy(np.array([8, 0])) is 0.706."""
    ### BEGIN SOLUTION
    q = (with_term + 5 / len(with_term)) / (with_term.sum() + 5)
    return -(q * np.log2(q)).sum() / np.log2(len(with_term))
    ### END SOLUTION


# %%
check("10.2", my_posterior_entropy)

# %% [markdown]
# ### 10.3 Investigate
# Our intervals cover the luck of the test patents, not that of the folds. Repeat greedy against
# chi-square at k = 100 with other folds. How much does the lead move?

# %% exercise="10.3"
### BEGIN SOLUTION
for seed in (1, 2, 3):
    again = Study(patents, **RACE, random_state=seed)
    pair = compare(
        {name: again.evaluate(SELECTORS[name](100)) for name in ("greedy", "chi-square")}, "chi-square"
    )
    print(f"seed {seed}: {100 * pair.lead['greedy']:+.1f} points")
# The lead is always there, but one split gives its size only roughly.
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz(10)

# %% [markdown]
# ## Take-aways
#
# 1. A good score gets better with evidence. Posterior entropy does, and hp-entropy does not.
# 2. The gain over chi-square comes partly from choosing terms together, and mostly from the tree.
# 3. The tree helps most when k is small. With enough terms, every sensible selector does about as well.
#
# **Next:** [11 · The paper's open questions](11_open_questions.ipynb)
