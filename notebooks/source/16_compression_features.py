# %% [markdown]
# # 16 · Compression as features
#
# Everything so far needed a tagger, a stop list and a lemmatiser, all for English. **Can we describe a
# patent with no idea of what a word means?** A compressor that has learned from one text squeezes
# similar texts best. Zhang and Watanabe build on that with PRDC: *pattern representation
# using data compression*.
#
# The outline is theirs. **The details of the dictionary, the ratio and the choice among dictionaries
# are our reconstruction.**
#
# **You will learn to**
# - grow an LZ78 dictionary and compress with it;
# - turn [compression ratios](reference/glossary.ipynb#compression-ratio) into a vector;
# - judge a clustering by [purity](reference/glossary.ipynb#purity) and adjusted mutual information.

# %%
import numpy as np
import pandas as pd
import seaborn as sns

from hfslab import IPC, TermVectorizer, load_patents
from hfslab.corpus import texts_of
from hfslab.exercises import check, hint, quiz, solution
from hfslab.related import CompressionVectorizer, compression_ratio, lz78
from hfslab.related.compression import encode, segments
from hfslab.views import COLOURS, chips, live, panels, progress, show, tiles

# %% [markdown]
# ## Growing a dictionary
#
# Read a word letter by letter, extending the current phrase. As soon as the phrase is new, store it and
# start afresh. What will `abab abc` leave in the dictionary? Decide, then run the cell.

# %%
dictionary = []
for word in ["abab", "abc"]:
    phrase = ""
    for letter in word:
        phrase += letter
        if phrase not in dictionary:
            dictionary.append(phrase)
            phrase = ""

assert dictionary == lz78("abab abc")
dictionary

# %% [markdown]
# To compress another text, cut each word into the longest phrases that the dictionary has. Each piece
# costs one code, and so does an unknown letter. The ratio is codes over letters.

# %%
pieces = encode("abab", dictionary) + encode("cab", dictionary)

assert compression_ratio("abab cab", dictionary) == len(pieces) / 7
pieces

# %% [markdown]
# Watch a dictionary grow. As it reads, which of the two test phrases will get cheaper?

# %%
lesson = "battery cells and battery packs cool the battery when battery cells heat the battery pack"


def grow(letters_read=12, test_phrase="battery cell"):
    learned = lz78(lesson[:letters_read])
    cut = [piece for word in segments(test_phrase) for piece in encode(word, learned)]
    ratios = {phrase: f"{compression_ratio(phrase, learned):.2f}" for phrase in (test_phrase, "video signal")}
    return (
        f"Read: {lesson[:letters_read]}",
        chips(learned),
        "Your phrase, in codes:",
        chips(cut, COLOURS["orange"]),
        tiles(ratios),
    )


live(grow, letters_read=(1, len(lesson)), test_phrase="battery cell")

# %% [markdown]
# ## A vector of ratios
#
# Take the dictionaries of a few patents, and describe any other patent by its ratio under each. Here
# are three dictionaries, and under each, the ratio of the other patents in the same three subclasses.

# %%
patents = load_patents("exp1")
texts = texts_of(patents)
subclass = patents.label.map(lambda label: IPC.parse(label).path[2])

fields = {name: sorted(texts[subclass == name], key=len) for name in ("G11B", "H01M", "H04W")}
ratios = pd.DataFrame(index=list(fields))
for name, field in fields.items():
    learned = lz78(field[-1])  # from its longest patent
    ratios[f"{name} dictionary"] = [compression_ratio(" ".join(f[:-1]), learned) for f in fields.values()]

assert list(ratios.idxmin()) == list(fields)
ratios.round(3)

# %% [markdown]
# Read down a column: a dictionary does best on its own field, though not by much. Most of what it has
# learned is simply English.
#
# ## Independent dictionaries
#
# Two similar dictionaries give the same column twice. So the paper clusters the documents, draws a
# candidate from each cluster, and keeps the most *independent*: those whose columns are hardest to
# make from the others. (It ranks them by independent component analysis, which you need not know.)

# %%
prdc = CompressionVectorizer(n_dictionaries=20, random_state=0)
vectors = prdc.fit_transform(texts)

print(f"{len(vectors):,} patents × {vectors.shape[1]} ratios")
subclass[prdc.sources_].value_counts().rename_axis("subclass").to_frame("dictionaries from it").T

# %% [markdown]
# ## Stop words for free
#
# A word that *every* dictionary compresses well must be common everywhere. The paper uses that to find
# [stop words](reference/glossary.ipynb#stop-word) in any language, and `stop_threshold=` drops them.

# %%
cheapest = pd.Series(prdc.segment_ratios_).nsmallest(16)

assert {"the", "and"} <= set(cheapest.index)
chips(f"{word} {ratio:.2f}" for word, ratio in cheapest.items())

# %% [markdown]
# It finds *the* and *and*, and also innocent words that are merely spelled with common pieces.
#
# ## Does it find the fields?
#
# No labels were used, so the test is clustering: make eight clusters with [k-means](reference/glossary.ipynb#k-means), and compare them
# with the eight subclasses. *Purity* gives each cluster its commonest class and counts the hits. It is
# never zero, even for nonsense. *Adjusted mutual information* (AMI) is 0 for chance and 1 for a perfect
# match.

# %%
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import adjusted_mutual_info_score


def judge(vectors, classes, seed):
    clusters = KMeans(8, n_init=3, random_state=seed).fit_predict(vectors)
    return {
        "purity": pd.crosstab(clusters, np.array(classes)).max(axis=1).sum() / len(classes),
        "AMI": adjusted_mutual_info_score(classes, clusters),
    }


# %% [markdown]
# The paper claims that independent dictionaries beat random ones. Both involve luck, so we repeat with
# five seeds. Predict the order of the four bars.

# %%
tfidf = TfidfTransformer().fit_transform(TermVectorizer().fit_transform(texts))
runs = []
for seed in progress(range(5), "Clustering"):
    for selection in ("independent", "random"):
        made = CompressionVectorizer(selection=selection, random_state=seed).fit_transform(texts)
        runs.append({"method": selection, **judge(made, subclass, seed)})
    runs.append({"method": "TF-IDF", **judge(tfidf, subclass, seed)})
    shuffled = subclass.sample(frac=1, random_state=seed)
    runs.append({"method": "shuffled labels", **judge(vectors, shuffled, seed)})
runs = pd.DataFrame(runs)

# %%
ami = runs.groupby("method").AMI
assert ami.min()["TF-IDF"] > ami.max()["independent"]
assert ami.min()["independent"] > ami.max()["shuffled labels"] + 0.1
assert abs(ami.mean()["independent"] - ami.mean()["random"]) < np.ptp(ami.get_group("random"))

# %% tags=["hide-input"]
axes = panels(
    "Compression finds some structure, TF-IDF more; choosing dictionaries adds nothing",
    ["", ""],
    height=2.8,
    sharey=True,
)
for ax, measure in zip(axes, ["purity", "AMI"]):
    sns.barplot(runs, x=measure, y="method", errorbar=None, color=COLOURS["sky"], ax=ax)
    sns.stripplot(runs, x=measure, y="method", jitter=False, color="black", size=4, ax=ax)
show(
    ax,
    alt="Bars of purity and AMI with a dot for each seed. TF-IDF is highest. Independent and random dictionaries overlap, above shuffled labels.",
)

# %% [markdown]
# Twenty numbers, made with no knowledge of English, do carry the subject. But the gap between
# independent and random dictionaries is smaller than the gap between seeds. Our abstracts are short, so
# their dictionaries hold little more than syllables.
#
# ## Exercises
#
# ### 16.1 By hand
# The dictionary is `a`, `b`, `ab`, `abc`. What is the compression ratio of `abcab bad`, to two decimals?

# %% exercise="16.1"
### BEGIN SOLUTION
ratio = 5 / 8  # abc, ab; b, a, d
### END SOLUTION

# %%
check("16.1", ratio)

# %% [markdown]
# ### 16.2 Write the function
# `clusters` and `classes` are lists with an entry for each document. Return the purity.


# %% exercise="16.2"
def purity(clusters, classes):
    """purity([0, 0, 0, 1], ["a", "a", "b", "b"]) is 0.75."""
    ### BEGIN SOLUTION
    counts = pd.crosstab(np.array(clusters), np.array(classes))
    return counts.max(axis=1).sum() / len(classes)
    ### END SOLUTION


# %%
check("16.2", purity)

# %% [markdown]
# ### 16.3 Investigate
# Can you improve the vectors? Try more dictionaries, dropping stop words, or centring (an option of
# ours). Use `selection="random"`, which is quicker. Is any gain larger than the gap between seeds?

# %% exercise="16.3"
### BEGIN SOLUTION
for options in ({}, {"n_dictionaries": 100}, {"stop_threshold": 0.45}, {"center": True}):
    made = CompressionVectorizer(selection="random", **options).fit_transform(texts)
    print(options, f"AMI {judge(made, subclass, 0)['AMI']:.2f}")
print(f"range over seeds: {np.ptp(ami.get_group('random')):.2f}")
# The number of dictionaries matters more than how they are chosen.
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz(16)

# %% [markdown]
# ## Take-aways
#
# 1. A text's compression ratios under several dictionaries make a vector, with no linguistics at all.
# 2. On short patents that carries the subject, but much less of it than TF-IDF does.
# 3. Compare a gain with the spread between seeds before you believe it.
#
# **Next:** [17 · Maps from several viewpoints](17_viewpoint_maps.ipynb)
