# %% [markdown]
# # 04 · The proportional strategy
#
# Every term has five scores, and we may keep only k terms. The [traditional strategy](reference/glossary.ipynb#traditional-strategy) listens to
# level 5 and ignores the rest. **What if each level picked a share of the terms?**
#
# **You will learn to**
# - turn weights into [quotas](reference/glossary.ipynb#quota) that add up to exactly k;
# - fill them level by level without taking a term twice;
# - see which level gave which term, and why that moves coverage.

# %%
import pandas as pd

from hfslab import Explorer, HierarchicalSelector, TermVectorizer, load_patents
from hfslab.exercises import check, hint, quiz, solution
from hfslab.selection import quotas
from hfslab.views import LEVEL_COLOURS, bars, chips, figure, live, show, side_by_side, table

# %% [markdown]
# ## From weights to quotas
#
# Share k = 10 terms among levels 5, 4 and 3, in the ratio 4 : 2 : 1. The exact shares are not whole.

# %%
weights = pd.Series({5: 4, 4: 2, 3: 1})
exact = 10 * weights / weights.sum()
exact.round(2).to_dict()

# %% [markdown]
# The paper simply lists its quotas. To get them from any weights we use the *largest remainder* rule:
# round every share down, then hand the spare terms to the levels that lost the most.

# %%
quota = exact.astype(int)
spare = 10 - quota.sum()
quota[(exact - quota).nlargest(spare).index] += 1

assert quota.to_dict() == quotas(weights.to_dict(), 10)
quota.to_dict()

# %% [markdown]
# ## Taking turns
#
# Here are five terms with made-up scores at two levels. Lower is better.

# %%
toy = pd.DataFrame(
    {5: [1.0, 1.2, 1.5, 1.9, 2.4], 4: [0.5, 0.2, 0.9, 0.4, 0.7]},
    index=["anode", "pixel", "wafer", "codec", "device"],
)
toy.T.rename_axis("level")

# %% [markdown]
# Each level gets two terms. The **deepest level goes first**, and a later level skips whatever is
# already taken. Which four terms will be chosen? Decide, then run the cell.

# %%
first = toy[5].nsmallest(2).index
second = toy[4].drop(first).nsmallest(2).index

print("level 5 takes", *first, "and level 4 takes", *second)
assert toy[4].idxmin() in first

# %% [markdown]
# Level 4's favourite, *pixel*, was gone, so it reached further down its list. That is the whole
# [proportional strategy](reference/glossary.ipynb#proportional-strategy).
#
# ## Which level gave which term
#
# Now on real patents, with the paper's setting P-3: 200 terms from each level.

# %%
patents = load_patents("exp1")
vectorizer = TermVectorizer()
X = vectorizer.fit_transform(patents.title + ". " + patents.abstract)
vocabulary = vectorizer.get_feature_names_out()

selector = HierarchicalSelector(k=1000, strategy="proportional").fit(X, patents.labels)
chosen = pd.DataFrame({"term": vocabulary[selector.selected_], "level": selector.choice_.levels})
table(chosen.groupby("level").head(8).groupby("level").term.agg(list).to_frame("its first eight terms"))

# %% [markdown]
# The runs in alphabetical order are [ties](reference/glossary.ipynb#tie): terms with the very same score. The paper has no
# rule for them. Ours gives a tie to the earlier column.
#
# With only 30 terms you can watch each one. The colour shows the level that picked it. Give level 5
# more weight: do the other levels' terms stay as they were?


# %%
def who_picks(level_5=0.5, level_3=0.5, level_1=0.5):
    shares = {5: level_5, 3: level_3, 1: level_1}
    selector.reselect(k=30, weights=shares)  # the scores are kept; only the choice is redone
    sizes = {f"level {a}": n for a, n in quotas(shares, 30).items()}
    terms = chips(vocabulary[selector.selected_], [LEVEL_COLOURS[a] for a in selector.choice_.levels])
    return side_by_side(bars(sizes, [LEVEL_COLOURS[a] for a in shares], top=30), terms)


live(who_picks, level_5=(0.0, 1.0), level_3=(0.0, 1.0), level_1=(0.0, 1.0))

# %% [markdown]
# ## Why the top of the tree buys coverage
#
# The paper expects the upper levels to pick more *general* terms, which occur in more patents. Let
# each level choose all 1,000 terms, and see.


# %%
def profile(level):
    kept = X[:, selector.reselect(k=1000, weights={level: 1}).selected_]
    covered = kept.getnnz(axis=1) > 0
    labels_each = patents.labels[covered].str.len().mean()
    return {
        "patents per term": kept.getnnz(axis=0).mean(),
        "patents covered": covered.sum(),
        "labels per covered patent": labels_each,
    }


profiles = pd.DataFrame([profile(level) for level in range(1, 6)], index=pd.Index(range(1, 6), name="level"))
assert profiles["patents per term"].max() < 1.01 and profiles["labels per covered patent"][5] == 1
profiles.round(2)

# %% [markdown]
# The terms are no more general: at every level they occur in one patent each. What changes is *whose*
# terms they are. A patent with three labels adds to three classes at level 5, so its terms score
# worse there. At level 1 its labels usually merge into one section, and the penalty disappears. The
# 1,000 terms then come from more patents, and from patents with more labels.
#
# The paper's figures suggest that it makes one vector for each (patent, label) pair, as lesson 09
# will show. Counted that way, a patent with three labels is three covered vectors.

# %%
vectors = profiles["patents covered"] * profiles["labels per covered patent"]
coverage = 100 * vectors / patents.labels.str.len().sum()
assert coverage[1] > 2 * coverage[5]

# %% tags=["hide-input"]
ax = figure(
    "Level 1's terms cover twice as many vectors as level 5's",
    x="the level that picks all 1,000 terms",
    y="(patent, label) pairs covered (%)",
)
ax.bar_label(ax.bar(coverage.index, coverage, color=LEVEL_COLOURS.values()), fmt="%.0f%%")
show(ax, alt="Bars of coverage by level. The upper levels reach about twice the coverage of level 5.")

# %% [markdown]
# Those three vectors are identical, and a classifier gives them one answer, so at most one can be
# right. Predict what accuracy does as you add weight at the top. Then try it, and try a larger k.

# %%
Explorer(patents, controls=["weights", "k"])

# %% [markdown]
# ## Exercises
#
# ### 4.1 By hand
# Share k = 10 among levels 5, 4 and 3 with weights 0.46, 0.37 and 0.17. Give the three quotas as a
# list, level 5 first.

# %% exercise="4.1"
### BEGIN SOLUTION
my_quotas = [4, 4, 2]  # 4.6, 3.7 and 1.7 round down to 4, 3, 1; the two remainders of .7 win
### END SOLUTION

# %%
check("4.1", my_quotas)

# %% [markdown]
# ### 4.2 Write the function
# `scores[level]` is a dict from term to score, and `quota[level]` is a number. Return the chosen
# terms, in any order. There are no ties.


# %% exercise="4.2"
def proportional(scores, quota):
    """With {5: {"a": 1, "b": 2}, 4: {"a": 1, "b": 3}} and {5: 1, 4: 1}, the terms are a and b."""
    ### BEGIN SOLUTION
    taken = []
    for level in sorted(quota, reverse=True):
        free = [term for term in scores[level] if term not in taken]
        taken += sorted(free, key=scores[level].get)[: quota[level]]
    return taken
    ### END SOLUTION


# %%
check("4.2", proportional)

# %% [markdown]
# ### 4.3 Investigate
# How many of the 200 favourites of each level had already been taken when its turn came, under P-3?
# Which levels think most alike?

# %% exercise="4.3"
### BEGIN SOLUTION
selector.reselect(k=1000, weights=None)
picked_by = dict(zip(selector.selected_, selector.choice_.levels))
for level in (4, 3, 2, 1):
    favourites = selector.reselect(k=200, weights={level: 1}).selected_
    earlier = [picked_by[term] for term in favourites if picked_by[term] > level]
    print(f"level {level} lost {len(earlier)} to:", pd.Series(earlier, dtype=int).value_counts().to_dict())
# Each level loses most to the one just below it. Without skipping, we would fall well short of k terms.
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz(4)

# %% [markdown]
# ## Take-aways
#
# 1. Weights become quotas by largest remainder, so they add up to exactly k.
# 2. Levels pick from the deepest up, and skip the terms already taken.
# 3. Here the upper levels raise coverage by reaching patents with several labels, not by picking
#    commoner terms.
#
# **Next:** [05 · The weighted-summed strategy](05_weighted_summed_strategy.ipynb)
