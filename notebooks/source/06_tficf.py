# %% [markdown]
# # 06 · TFICF
#
# We have chosen our terms. A patent says *fuel* three times and *method* three times. **Should the
# two count the same?**
#
# **You will learn to**
# - weigh a term by how few *classes* use it, with [TFICF](reference/glossary.ipynb#tficf);
# - tell where that differs from the usual [TF-IDF](reference/glossary.ipynb#tf-idf);
# - see how a patent can contain a chosen term and still have a zero vector.

# %%
import numpy as np
import pandas as pd

from hfslab import TermVectorizer, TficfTransformer, load_patents
from hfslab.exercises import check, hint, quiz, solution
from hfslab.hierarchy import flat
from hfslab.views import COLOURS, bars, figure, live, show, side_by_side

# %% [markdown]
# ## Six documents by hand
#
# There are three classes of two documents. *Anode* and *sensor* are each in two documents. Which of
# the two says more about the class?

# %%
toy = pd.DataFrame({"anode": [3, 1, 0, 0, 0, 0], "sensor": [0, 1, 0, 2, 0, 0], "method": [3, 0, 1, 0, 0, 2]})
toy.index = ["battery", "battery", "camera", "camera", "payment", "payment"]
toy

# %% [markdown]
# *Anode* does, for it stays within one class. So count the classes that use each term.

# %%
classes_with_term = (toy.groupby(level=0).sum() > 0).sum()
classes_with_term.to_dict()

# %% [markdown]
# The *inverse class frequency* (ICF) is large for a term that few classes use. Multiply it by the
# term frequency (TF), the count in the document:
#
# $$\text{TFICF} = \text{tf} \cdot \ln \frac{\text{number of classes}}{\text{classes that use the term}}$$
#
# The classes are the leaves of the tree: for patents, the subgroups. The paper names no base for the
# logarithm. We take the natural one; any other would scale all the weights alike.

# %%
icf = np.log(3 / classes_with_term)
by_hand = toy * icf

assert np.allclose(by_hand, TficfTransformer(hierarchy=flat).fit_transform(toy, toy.index).toarray())
by_hand.round(2)

# %% [markdown]
# *Method* is in every class, so it weighs $\ln 1 = 0$. The third and the last document contain it,
# and yet their vectors are all zero. That is why [coverage](reference/glossary.ipynb#coverage) counts non-zero *weights*.
#
# ## Beside TF-IDF
#
# TF-IDF has the same form, but counts *documents* where TFICF counts classes. It never looks at the
# labels, so it cannot tell *anode* from *sensor*.

# %%
idf = np.log(len(toy) / (toy > 0).sum())

assert idf["anode"] == idf["sensor"] and icf["anode"] > icf["sensor"]
pd.DataFrame({"IDF": idf, "ICF": icf}).round(2).T

# %% [markdown]
# Now both for every real term. Where do you expect *fuel* to land: it is in many patents, nearly all
# of them on fuel cells.

# %%
patents = load_patents("exp1")
vectorizer = TermVectorizer()
X = vectorizer.fit_transform(patents.title + ". " + patents.abstract)

terms = pd.DataFrame({"patents": X.getnnz(axis=0)}, index=vectorizer.get_feature_names_out())
terms["IDF"] = np.log(len(patents) / terms.patents)
terms["ICF"] = TficfTransformer().fit(X, patents.labels).icf_

assert terms.ICF["fuel"] > 5 * terms.ICF["allow"] and abs(terms.IDF["fuel"] - terms.IDF["allow"]) < 0.5
terms.loc[["fuel", "allow", "method"]].round(2)

# %% tags=["hide-input"]
ax = figure(
    "Among equally common terms, ICF lifts those that stay in a few classes",
    x="IDF (rarer in documents →)",
    y="ICF (rarer in classes →)",
)
ax.scatter(*terms[["IDF", "ICF"]].drop_duplicates().T.values, s=8, alpha=0.4)
for term in ["fuel", "battery", "allow", "method", "reformer"]:
    ax.plot(terms.IDF[term], terms.ICF[term], "o", color=COLOURS["red"])
    offset, side = ((6, -8), "left") if term in ("allow", "method") else ((-6, 5), "right")
    ax.annotate(term, (terms.IDF[term], terms.ICF[term]), offset, textcoords="offset points", ha=side)
show(
    ax,
    alt="A rising band of dots. Fuel, battery and reformer lie well above it, while allow and method lie near zero ICF.",
)

# %% [markdown]
# Step through some patents, and compare the heaviest terms under each weighting. Which list would
# help you most to guess the label?


# %%
def heaviest(patent=2):
    counts = pd.Series(X[patent].data, index=terms.index[X[patent].indices])
    weightings = {
        "count": counts,
        "TF-IDF": counts * terms.IDF[counts.index],
        "TFICF": counts * terms.ICF[counts.index],
    }
    columns = [[name, bars(weights.nlargest(7))] for name, weights in weightings.items()]
    return f"{patents.label[patent]}: {patents.title[patent]}", side_by_side(*columns)


live(heaviest, patent=(0, len(patents) - 1))

# %% [markdown]
# ## TFICF learns from the labels
#
# ICF is computed from labels, so it must be learned from training patents only. A new patent is then
# weighed with the stored values, and a term that training never saw weighs 0.

# %%
weigher = TficfTransformer().fit(X[:2000], patents.labels[:2000])
unseen = X[:2000].getnnz(axis=0) == 0

assert weigher.transform(X[2000:])[:, unseen].nnz == 0
print(f"{unseen.sum()} terms occur only in the last 400 patents, and weigh nothing there")

# %% [markdown]
# ## Exercises
#
# ### 6.1 By hand
# A term occurs 3 times in a patent. It is used by 10 of the 80 subgroups, and by 24 of the 2,400
# patents. What is its TFICF weight in that patent, to two decimals? You may use `np.log`.

# %% exercise="6.1"
### BEGIN SOLUTION
weight = 3 * np.log(80 / 10)
### END SOLUTION

# %%
check("6.1", weight)

# %% [markdown]
# ### 6.2 Write the function
# `counts` is a NumPy array of documents by terms, and `labels` is an array with one label for each
# document. Return the ICF of each term. Every term occurs somewhere.


# %% exercise="6.2"
def inverse_class_frequency(counts, labels):
    """For the six documents above, the answer is [1.0986, 0.4055, 0]."""
    ### BEGIN SOLUTION
    uses = np.array([counts[labels == label].any(axis=0) for label in set(labels)])
    return np.log(len(uses) / uses.sum(axis=0))
    ### END SOLUTION


# %%
check("6.2", inverse_class_frequency)

# %% [markdown]
# ### 6.3 Investigate
# One stray patent is enough to make a class "use" a term. Which terms weigh 0 in `exp1`? How many do
# in `exp2`, which has four times the patents in the same 80 classes? What does that say about TFICF
# on a very large corpus?

# %% exercise="6.3"
### BEGIN SOLUTION
larger = load_patents("exp2")
more_counts = TermVectorizer().fit_transform(larger.title + ". " + larger.abstract)
print("exp1:", list(terms.index[terms.ICF == 0]))
print("exp2:", (TficfTransformer().fit(more_counts, larger.labels).icf_ == 0).sum(), "terms")
# With more patents, more terms stray into every class. ICF fades as a corpus grows; IDF does not.
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz(6)

# %% [markdown]
# ## Take-aways
#
# 1. TFICF is the count, times the log of how rare the term is among the leaf classes.
# 2. A term in every class weighs 0, and so does one that training never saw.
# 3. TFICF uses labels, so it belongs on the training side of any split.
#
# **Next:** [07 · Evaluation](07_evaluation.ipynb)
