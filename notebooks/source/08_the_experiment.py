# %% [markdown]
# # 08 · The experiment
#
# You have built every part of the method. **Do the paper's findings hold on other patents?**
#
# **You will learn to**
# - run the paper's eleven settings on two corpora;
# - set your results beside the published ones;
# - turn a claim into a test, and let the test give the verdict.

# %%
import pandas as pd

from hfslab import Explorer, load_patents, run_experiment
from hfslab.evaluation import format_table, published_table
from hfslab.exercises import check, hint, quiz, solution
from hfslab.selection import table_2
from hfslab.views import STRATEGY_COLOURS, panels, show, table

# %% [markdown]
# ## The design
#
# The paper's Table 2 has a baseline, five sets of quotas (P) and five sets of weights (W). The quotas
# are for k = 1,000 terms on 2,400 patents, and double for k = 2,000 on 9,600.

# %%
design = pd.DataFrame({name: setting["weights"] for name, setting in table_2().items()}).fillna(0)
design.T.map("{:g}".format).rename_axis(columns="level")

# %% [markdown]
# Our corpora have the paper's sizes and the shape of its tree, but they are **other patents**: from
# sections G and H, where the paper's came from A and H. So expect the same pattern, not the same
# digits. Everything below uses the [paper protocol](reference/glossary.ipynb#protocol).

# %%
ours = {
    "exp1": run_experiment(load_patents("exp1"), k=1000, protocol="paper"),
    "exp2": run_experiment(load_patents("exp2"), k=2000, protocol="paper"),
}
published = {name: published_table(name) for name in ours}

# %%
table(format_table(ours["exp1"]).rename_axis("exp1, ours"))

# %%
table(format_table(ours["exp2"]).rename_axis("exp2, ours"))

# %% [markdown]
# A P-value is blank where there is nothing to test: in the baseline's row, and where both sides are
# right every time.
#
# ## Beside Tables 3 and 4
#
# Each dot is a setting. If the paper's picture holds, the red dots will sit high and to the left, and
# the blue ones low and to the right.


# %% tags=["hide-input"]
def scatter(ax, results):
    for strategy, colour in STRATEGY_COLOURS.items():
        rows = 100 * results[results.index.str[0] == strategy[0].upper()]
        style = (
            {"marker": "D", "s": 90}
            if strategy == "traditional"
            else {"marker": "o" if strategy == "weighted" else "s", "s": 28}
        )
        ax.scatter(rows.coverage, rows.accuracy, color=colour, label=strategy, **style)


def beside(name, title):
    left, right = panels(
        title,
        ["published (sections A and H)", "ours (sections G and H)"],
        x="coverage (%)",
        y="accuracy (%)",
        sharey=True,
    )
    scatter(left, published[name])
    scatter(right, ours[name])
    right.legend()
    return left


show(
    beside("exp1", "2,400 patents: the same trade-off, but our baseline is already at the top"),
    alt="Two scatter plots. In both, weighted settings have high accuracy and proportional ones more coverage. Only the published baseline lies below the weighted settings.",
)

# %% tags=["hide-input"]
show(
    beside("exp2", "9,600 patents: again quotas buy coverage, and sums keep accuracy"),
    alt="Two scatter plots that both fall from weighted settings at the top left to proportional ones at the bottom right.",
)

# %% [markdown]
# ## A verdict on each claim
#
# Eyes are easy to please, so we write each claim as a test. The wording and the tests are our reading
# of the paper. `P(r)` is the five proportional rows of a table, and `W(r)` the five weighted ones.


# %%
def P(results):
    return results.loc["P-1":"P-5"]


def W(results):
    return results.loc["W-1":"W-5"]


def beats_baseline(rows, results, metric):
    return rows[metric].mean() > results.loc["Traditional", metric]


# %%
claims = {
    "Proportional covers more than weighted-summed": lambda r: P(r).coverage.mean() > W(r).coverage.mean(),
    "Weighted-summed is more accurate than proportional": lambda r: W(r).accuracy.mean() > P(r).accuracy.mean(),
    "Proportional covers more than traditional": lambda r: beats_baseline(P(r), r, "coverage"),
    "Proportional has higher recall than traditional": lambda r: beats_baseline(P(r), r, "recall"),
    "Weighted-summed is significantly more accurate than traditional": lambda r: (
        beats_baseline(W(r), r, "accuracy") and (W(r).accuracy_p < 0.05).all()
    ),
    "Both strategies raise hierarchical accuracy": lambda r: all(
        beats_baseline(rows, r, "hierarchical_accuracy") for rows in (P(r), W(r))
    ),
    "Weighing all five levels is more accurate than weighing a few": lambda r: (
        W(r).accuracy[:3].mean() > W(r).accuracy[3:].mean()
    ),
}

# %% [markdown]
# Which of the seven do you expect to survive? We run each test on the published tables too, which
# checks that our reading is fair.

# %%
tables = {
    f"{source} {name}": results[name]
    for source, results in {"published": published, "our": ours}.items()
    for name in ours
}
verdicts = pd.DataFrame(
    {column: {claim: test(results) for claim, test in claims.items()} for column, results in tables.items()}
)

table(verdicts.map(lambda holds: "✓ holds" if holds else "✗ fails").rename_axis("claim"))

# %%
on_ours = verdicts[["our exp1", "our exp2"]]
assert on_ours[:4].all(axis=None) and not on_ours[4:].any(axis=None)
assert all(results.accuracy["Traditional"] == 1 for results in ours.values())
assert verdicts["published exp1"].all() and verdicts["published exp2"].sum() == 6
for name, results in ours.items():
    print(f"Our traditional baseline's accuracy on {name}: {results.accuracy['Traditional']:.1%}")

# %% [markdown]
# **The headline replicates.** On different patents and with different software, quotas buy coverage
# and sums buy accuracy.
#
# The last three claims do not. Two need room above the baseline, and ours leaves none. One of those,
# that both strategies raise hierarchical accuracy, also fails in the paper's own Table 4. As for the last,
# the five sums are all about level, except that the top-heavy W-3 falls behind on `exp2`.
#
# A perfect baseline is no cause for cheering. It is the clue that lesson 09 follows.
#
# ## The full explorer
#
# Three controls are new.
#
# - **criterion** swaps hp-entropy for another score. Lesson 10 explains them.
# - **min. documents** bars terms that occur in fewer patents than this.
# - **corpus** switches to the 9,600 patents, where each move takes a little longer.
#
# Predict what raising *min. documents* to 2 does to accuracy. Try it. Open the panel at the bottom for
# the Python behind any state.

# %%
Explorer(load_patents("exp1"))

# %% [markdown]
# ## Exercises
#
# ### 8.1 By hand
# The paper's Table 3 gives W-1 an accuracy of 96.48% and a coverage of 7.89%. Out of every 1,000
# vectors, how many does it label correctly? Round to a whole number.

# %% exercise="8.1"
### BEGIN SOLUTION
correct_per_thousand = round(1000 * 0.9648 * 0.0789)
### END SOLUTION

# %%
check("8.1", correct_per_thousand)

# %% [markdown]
# ### 8.2 Write the function
# `results` is a table like ours. Return the names of the settings whose accuracy is **significantly
# better** than the traditional one, at P < 0.05.


# %% exercise="8.2"
def significantly_better(results):
    """For published_table("exp1"), the answer is W-1, W-2, W-3, W-4 and W-5."""
    ### BEGIN SOLUTION
    better = results.accuracy > results.accuracy["Traditional"]
    return list(results.index[better & (results.accuracy_p < 0.05)])
    ### END SOLUTION


# %%
check("8.2", significantly_better)

# %% [markdown]
# ### 8.3 Investigate
# Take the baseline off its ceiling: run `exp1` with `min_df=2`, so that no term belongs to a single
# patent. Which of the seven claims hold now?

# %% exercise="8.3"
### BEGIN SOLUTION
results = run_experiment(load_patents("exp1"), k=1000, min_df=2)
print(f"baseline accuracy {results.accuracy['Traditional']:.1%}")
for claim, test in claims.items():
    print("holds" if test(results) else "fails", claim)
# A verdict belongs to a set-up. Report the one that you fixed in advance, and call this one a probe.
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz(8)

# %% [markdown]
# ## Take-aways
#
# 1. The paper's headline replicates: proportional for coverage, weighted-summed for accuracy.
# 2. Its gains over the traditional strategy's accuracy do not, on our patents.
# 3. Write a claim as a test before you look, and run it on the published numbers too.
#
# **Next:** [09 · Does it generalise?](09_does_it_generalise.ipynb)
