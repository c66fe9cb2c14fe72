# %% [markdown]
# # 03 · hp-entropy
#
# *Battery* says a lot about where a patent belongs. *Device* says nothing. **Can one number tell
# them apart?** The paper's answer is [hp-entropy](reference/glossary.ipynb#hp-entropy), and everything else rests on it.
#
# **You will learn to**
# - compute hp-entropy by hand, and reproduce the paper's Table 1;
# - explain, from one curve, which terms it likes;
# - give each real term five scores, one for each level.

# %%
import numpy as np
import pandas as pd

from hfslab import HierarchicalSelector, TermVectorizer, hp_entropy, load_patents
from hfslab.exercises import check, hint, quiz, solution
from hfslab.views import COLOURS, LEVEL_COLOURS, bars, chips, figure, live, show, tiles

# %% [markdown]
# ## The paper's small example
#
# There are four classes, of 8, 8, 16 and 16 documents. For each of 16 terms, the table counts the
# documents of each class that contain it. These are its [class counts](reference/glossary.ipynb#class-count).

# %%
class_sizes = np.array([8, 8, 16, 16])
patterns = [(1, 1, 0, 0), (1, 0, 0, 0), (0, 0, 1, 1), (0, 0, 0, 1)]
rows = [n * np.array(pattern) for pattern in patterns for n in (1, 2, 3, 4)]
counts = pd.DataFrame(rows, index=[f"t{i}" for i in range(1, 17)], columns=["A", "B", "C", "D"])
counts.T

# %% [markdown]
# For each class $k$, take the share of its $n_k$ documents that contain term $i$. Add 1 above and
# below, so that the share is never zero and has a logarithm. Then sum over the classes:
#
# $$p_k = \frac{n_{ik} + 1}{n_k + 1} \qquad\qquad \text{hp-entropy} = -\sum_k p_k \log_2 p_k$$
#
# **Lower is better.** Here it is for t8, which is in four documents, all of class A.

# %%
p = (counts.loc["t8"] + 1) / (class_sizes + 1)
parts = -p * np.log2(p)

assert round(parts.sum(), 6) == 1.304201  # the value in the paper
pd.DataFrame({"p": p, "−p·log₂ p": parts}).T.assign(sum=[p.sum(), parts.sum()])

# %% [markdown]
# Notice that the $p_k$ do not add up to 1. The formula looks like Shannon's entropy, but it is not
# the entropy of any distribution, and it will not behave like one.
#
# The library scores every term at once. Term t5 is in just one document of class A, t6 in two, t7 in
# three and t8 in four. In which order would you rank them? Decide, then run the cell.

# %%
scores = pd.Series(hp_entropy(counts, class_sizes), index=counts.index)
scores.sort_values().head(10).to_frame("hp-entropy").T

# %% [markdown]
# t8 wins, as it should. But t5, seen **once**, beats t6 and t7, which have more evidence behind them.
#
# **An erratum.** The paper's scores match ours, but its column of ranks skips t9: it puts t15, t1 and
# t16 in places 8 to 10. By its own scores, t9 is eighth and t16 is out.

# %%
assert scores["t8"] < scores["t5"] < scores["t7"] < scores["t6"]
assert list(scores.sort_values().index[7:10]) == ["t9", "t15", "t1"]

# %% [markdown]
# ## One curve explains it
#
# Each class adds $-p \log_2 p$ to the score. That is low near 0 and near 1, with a hill between.

# %%
grid = np.linspace(0.001, 1, 200)
shares = (np.arange(9) + 1) / 9  # a class of 8 documents, of which 0 to 8 have the term

# %% tags=["hide-input"]
ax = figure(
    "Until p reaches 1/e, each further document makes a term's score worse",
    x="p",
    y="−p·log₂ p (lower is better)",
)
ax.plot(grid, -grid * np.log2(grid))
ax.plot(shares, -shares * np.log2(shares), "o", label="0 to 8 documents, in a class of 8")
for n, share in enumerate(shares):
    ax.annotate(n, (share, -share * np.log2(share)), (-3, -15), textcoords="offset points")
ax.axvline(1 / np.e, linestyle=":", color=COLOURS["grey"], label="p = 1/e")
ax.legend()
show(
    ax,
    alt="A hill that peaks at p of 0.37. Dots for zero, one and two documents climb it, and the later ones descend to zero.",
)

# %% [markdown]
# A term can score well in two ways: by being in *most* of a class, over the hill, or by being in
# *almost nothing*. Edit the counts. Can you beat t8? What is the worst term that you can make?


# %%
from hfslab.views import dots, line, plot, side_by_side


def try_counts(A=4, B=0, C=0, D=0):
    p = (np.array([A, B, C, D]) + 1) / (class_sizes + 1)
    parts = -p * np.log2(p)
    curve = plot(line(grid, -grid * np.log2(grid)), dots(p, parts, "your four classes"), x="p", y="−p·log₂ p")
    summary = tiles({"your term": f"{parts.sum():.6f}", "t8": f"{scores['t8']:.6f}"})
    return side_by_side([summary, bars(dict(zip("ABCD", parts)), top=0.55)], curve)


live(try_counts, A=(0, 8), B=(0, 8), C=(0, 16), D=(0, 16))

# %% [markdown]
# ## Five scores for each real term
#
# Patents have classes at five levels, so each term gets five scores. `HierarchicalSelector` counts
# and scores as it fits.

# %%
patents = load_patents("exp1")
vectorizer = TermVectorizer()
X = vectorizer.fit_transform(patents.title + ". " + patents.abstract)

selector = HierarchicalSelector().fit(X, patents.labels)
real = pd.DataFrame(selector.scores_, index=vectorizer.get_feature_names_out()).rename_axis(columns="level")
real["patents"] = X.getnnz(axis=0)
real.loc[["device", "battery", "fuel", "fractal"]].round(3)

# %% [markdown]
# *Battery* does beat *device*, at every level. Scores grow from level 1 to level 5 because there are
# more classes to add up, and in a small class even an absent term has a sizeable *p*. So compare terms
# within a column, never across.
#
# But look at *fractal*. Which terms come out on top?

# %%
best = real.nsmallest(20, 5)

assert (best.patents == 1).all() and (real.loc["battery"] < real.loc["device"]).all()
chips(f"{term} ({n})" for term, n in best.patents.items())

# %% [markdown]
# Each of them is in **one** patent. Real terms hardly ever get over the hill, so the way to win is to
# be rare. Try some terms of your own. A longer bar means a better rank.


# %%
def look_up(term="battery"):
    if term not in real.index:
        return f"“{term}” is not a term here. Try a singular noun, in lower case."
    beaten = {f"level {level}": (real[level] > real.loc[term, level]).mean() for level in LEVEL_COLOURS}
    heading = f"In {real.patents[term]} patents. Share of terms that it beats:"
    return heading, bars(beaten, LEVEL_COLOURS.values(), top=1, form="{:.1%}")


live(look_up, term="battery")

# %% [markdown]
# We will follow the paper faithfully for now, and come back to this in lesson 09.
#
# ## Exercises
#
# ### 3.1 By hand
# Two classes have 3 and 7 documents. A term is in 1 document of the first, and in none of the second.
# What is its hp-entropy? The logarithms come out whole.

# %% exercise="3.1"
### BEGIN SOLUTION
score = 1 / 2 * 1 + 1 / 8 * 3
### END SOLUTION

# %%
check("3.1", score)

# %% [markdown]
# ### 3.2 Write the function
# Both arguments are NumPy arrays with a number for each class. Return the term's hp-entropy.


# %% exercise="3.2"
def hp_entropy_by_hand(with_term, class_sizes):
    """hp_entropy_by_hand(np.array([4, 0, 0, 0]), np.array([8, 8, 16, 16])) is 1.304201."""
    ### BEGIN SOLUTION
    p = (with_term + 1) / (class_sizes + 1)
    return -(p * np.log2(p)).sum()
    ### END SOLUTION


# %%
check("3.2", hp_entropy_by_hand)

# %% [markdown]
# ### 3.3 Investigate
# A term is confined to one class. How many of that class's documents must contain it before it beats
# a term seen there only once? Try classes of 8, 30 and 300. Does more data help?

# %% exercise="3.3"
### BEGIN SOLUTION
for size in (8, 30, 300):
    confined = hp_entropy(np.arange(1, size + 1)[:, None], [size])
    needed = 1 + np.argmax(confined < confined[0])
    print(f"class of {size}: {needed} documents, or {needed / size:.0%}")
# The larger the class, the nearer to all of it a term must be. More data makes it harder.
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz(3)

# %% [markdown]
# ## Take-aways
#
# 1. hp-entropy adds up $-p \log_2 p$ over the classes of one level, and lower is better.
# 2. A term has a score at each level. Scores of different levels are on different scales.
# 3. On real patents the lowest scores go to terms that occur in a single document.
#
# **Next:** [04 · The proportional strategy](04_proportional_strategy.ipynb)
