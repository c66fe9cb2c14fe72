# %% [markdown]
# # 05 · The weighted-summed strategy
#
# Under quotas, one level's liking is enough to get a term in. **What if a term had to please all the
# levels at once?**
#
# **You will learn to**
# - combine five scores into one with the [weighted-summed strategy](reference/glossary.ipynb#weighted-summed-strategy);
# - follow how ranks move with the weights;
# - see why equal weights do not give the levels an equal say.

# %%
import numpy as np
import pandas as pd

from hfslab import Explorer, HierarchicalSelector, TermVectorizer, load_patents
from hfslab.exercises import check, hint, quiz, solution
from hfslab.selection import ranking, table_2
from hfslab.views import COLOURS, LEVEL_COLOURS, bars, figure, live, show

# %% [markdown]
# ## One sum, one ranking
#
# Multiply the score at each level $a$ by that level's weight $w_a$, add up, and keep the k lowest:
#
# $$\text{aggregate}(t) = \sum_a w_a \cdot \text{hp-entropy}(t, a)$$
#
# Here are three terms with made-up scores. *Anode* is best at level 5, and *codec* at level 1. Can
# *pixel*, the favourite of neither, ever win? Decide, then run the second cell.

# %%
toy = pd.DataFrame({5: [1.0, 1.4, 3.0], 1: [3.0, 1.6, 1.0]}, index=["anode", "pixel", "codec"])
toy.T.rename_axis("level")


# %%
def toy_sum(top_weight):
    return (1 - top_weight) * toy[5] + top_weight * toy[1]


assert [toy_sum(w).idxmin() for w in (0, 0.5, 1)] == ["anode", "pixel", "codec"]
toy_sum(0.5).to_frame("aggregate at equal weights").T

# %% [markdown]
# It can. A sum rewards the all-rounder, whom no quota would pick first. As the weight moves, each
# term's aggregate follows a straight line, and ranks swap where two lines cross.

# %% tags=["hide-input"]
ax = figure(
    "The all-rounder wins for a wide range of weights",
    x="weight on level 1 (level 5 has the rest)",
    y="aggregate (lower is better)",
)
for term in toy.index:
    ax.plot([0, 1], toy.loc[term, [5, 1]], label=term)
ax.legend()
show(
    ax,
    alt="Three straight lines. Anode is lowest on the far left, codec on the far right, and pixel in between.",
)

# %% [markdown]
# ## Real terms
#
# We take the five scores of every term from lesson 03, and the paper's five weightings.

# %%
patents = load_patents("exp1")
vectorizer = TermVectorizer()
X = vectorizer.fit_transform(patents.title + ". " + patents.abstract)
selector = HierarchicalSelector(k=1000).fit(X, patents.labels)
scores = pd.DataFrame(selector.scores_, index=vectorizer.get_feature_names_out())

weightings = {name: setting["weights"] for name, setting in table_2().items() if name[0] == "W"}
pd.DataFrame(weightings).fillna(0).T.rename_axis(columns="level")

# %% [markdown]
# By hand, the strategy is one line. `ranking` sorts from the lowest score up, and gives a tie to the
# earlier column. The library picks the same terms.


# %%
def best_first(weights):
    return ranking(sum(weight * scores[level] for level, weight in weights.items()))


w2 = weightings["W-2"]
assert list(best_first(w2)[:1000]) == list(selector.reselect(weights=w2).selected_)

# %% [markdown]
# Follow a few terms through the ranking. A **shorter** bar is a better rank. Start from level 5
# alone and raise level 1. Then bring level 5 down towards zero. When do the ranks really move?

# %%
followed = ["fractal", "octree", "abandon", "absorber", "reformer", "parking", "fuel", "battery", "device"]


def follow(level_5=1.0, level_3=0.0, level_1=0.0):
    kept = selector.reselect(weights={5: level_5, 3: level_3, 1: level_1}).get_support()
    rank = pd.Series(1 + np.argsort(best_first(selector.weights)), index=scores.index)
    colours = [COLOURS["red" if term in scores.index[kept] else "grey"] for term in followed]
    ranks = bars(rank[followed], colours, top=len(rank), form="{:,}")
    return "Rank of each term. Red ones are among the 1,000 kept.", ranks


live(follow, level_5=(0.0, 1.0, 0.01), level_3=(0.0, 1.0, 0.01), level_1=(0.0, 1.0, 0.01))

# %% [markdown]
# ## Equal weights, unequal say
#
# Level 5 keeps its grip until its weight is tiny. A weight multiplies a score, and what moves a
# ranking is how much the scores *differ* between terms. Compare that spread across the levels.

# %%
spread = scores.std()
assert spread.is_monotonic_increasing

# %% tags=["hide-input"]
ax = figure(
    f"Level 5's scores spread {spread[5] / spread[1]:.0f} times as widely as level 1's",
    x="level",
    y="standard deviation of hp-entropy",
)
ax.bar_label(ax.bar(spread.index, spread, color=LEVEL_COLOURS.values()), fmt="%.2f")
show(ax, alt="Bars that grow from level 1 to level 5, with level 5 far taller than the rest.")

# %% [markdown]
# So W-1, with all weights 1, is mostly level 5 in disguise. How many of the traditional strategy's
# 1,000 terms does each setting of the paper keep?

# %%
traditional = selector.reselect(strategy="traditional").selected_
chosen = {name: selector.reselect(**setting).selected_ for name, setting in table_2().items()}
overlap = pd.Series({name: len(np.intersect1d(traditional, terms)) for name, terms in chosen.items()})

assert overlap["W-1"] > overlap["P-3"]
overlap.to_frame("terms in common").T

# %% [markdown]
# W-1 and P-3 both treat the levels alike, yet the sum stays closer to the traditional choice than the
# quotas do. Predict what that means for coverage and accuracy. Then step through the presets, and
# switch the strategy while the sliders stand still.

# %%
Explorer(patents, controls=["weights", "preset", "strategy", "k"], **table_2()["W-1"])

# %% [markdown]
# ## Exercises
#
# ### 5.1 By hand
# A term scores 8, 4, 2, 1 and 0.5 at levels 5, 4, 3, 2 and 1. The weights are 1 for level 5, 0.5 for
# level 4, 0.25 for level 3, and 0 for the others. What is its aggregate score?

# %% exercise="5.1"
### BEGIN SOLUTION
aggregate = 1 * 8 + 0.5 * 4 + 0.25 * 2
### END SOLUTION

# %%
check("5.1", aggregate)

# %% [markdown]
# ### 5.2 Write the function
# `scores` is a NumPy array of terms by levels, and `weights` has a number for each of its columns.
# Return the row numbers of the k best terms, in any order.


# %% exercise="5.2"
def weighted_summed(scores, weights, k):
    """With scores [[1, 3], [1.4, 1.6], [3, 1]], weights [1, 1] and k = 1, the answer is [1]."""
    ### BEGIN SOLUTION
    return np.argsort(scores @ weights)[:k]
    ### END SOLUTION


# %%
check("5.2", weighted_summed)

# %% [markdown]
# ### 5.3 Investigate
# Give the levels a more equal say, with weights of `1 / spread`. How many terms does that selection
# share with the traditional one, compared with W-1? What about the *ranks* of the scores, summed?

# %% exercise="5.3"
### BEGIN SOLUTION
by_spread = best_first((1 / spread).to_dict())[:1000]
by_rank = ranking(scores.round(10).rank().sum(axis=1))[:1000]
print("W-1:", overlap["W-1"])
print("1 / spread:", len(np.intersect1d(traditional, by_spread)))
print("summed ranks:", len(np.intersect1d(traditional, by_rank)))
# Putting the levels on one scale moves the choice further from level 5's.
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz(5)

# %% [markdown]
# ## Take-aways
#
# 1. The weighted-summed strategy keeps the k lowest weighted sums, and so favours all-rounders.
# 2. Only the ratios of the weights matter.
# 3. Deep levels have more classes and wider scores, so they dominate a sum with equal weights.
#
# **Next:** [06 · TFICF](06_tficf.ipynb)
