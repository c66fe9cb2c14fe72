# %% [markdown]
# # How long is an abstract?
#
# This is a small lesson that works. Change it into yours. Its checks, hints and quiz are in the
# file beside it whose name ends in `.checks.py`.
#
# **Do long abstracts use more different words, or the same words more often?**

# %%
from hfslab import load_patents
from hfslab.exercises import check, check_or_borrow, hint, quiz, solution

patents = load_patents("exp1")
lengths = patents.abstract.str.split().str.len()

# The learner never sees this assert. It stops the build if the prose below is no longer true.
assert 80 < lengths.median() < 140
lengths.describe().round()

# %% [markdown]
# A usual abstract has about a hundred words. Its *variety* is the number of different words,
# divided by the number of words.

# %% [markdown] tags=["aside"]
# Another name for it
#
# Linguists call this the *type-token ratio*.

# %% [markdown]
# ## Exercises
#
# When you are stuck, `hint("variety.1")` gives a hint and `solution("variety.1")` shows an answer.
#
# ### variety.1 By hand
# What is the variety of "the cell holds the anode"?

# %% exercise="variety.1"
### BEGIN SOLUTION
my_variety = 4 / 5
### END SOLUTION

# %%
check("variety.1", my_variety)

# %% [markdown]
# ### variety.2 Write the function
# `words` is a list with at least one word. Return its variety.


# %% exercise="variety.2"
def variety(words):
    ### BEGIN SOLUTION
    return len(set(words)) / len(words)
    ### END SOLUTION


# %%
variety = check_or_borrow("variety.2", variety)

# %% [markdown]
# Here it is on the real patents, for the shorter half and the longer half.

# %%
varieties = patents.abstract.str.lower().str.split().map(variety)
halves = (lengths > lengths.median()).map({False: "shorter", True: "longer"})
varieties.groupby(halves).mean().round(2).to_dict()

# %% [markdown]
# ### variety.3 Investigate
# Which abstract repeats itself most?

# %% exercise="variety.3"
### BEGIN SOLUTION
print(patents.title[varieties.idxmin()], round(varieties.min(), 2))
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz("variety")
