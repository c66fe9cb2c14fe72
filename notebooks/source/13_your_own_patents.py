# %% [markdown]
# # 13 · Your own patents
#
# So far the patents were ours: balanced, tidy and complete. **What does the method make of a search
# that you ran yourself?**
#
# **You will learn to**
# - export a search, read it, and see what it really holds;
# - tidy ragged labels, and save the chosen terms;
# - build a model that suggests subgroups for a new abstract, and says why.

# %%
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
from ipywidgets import FileUpload, Text, Textarea

from hfslab import Explorer, TermVectorizer, TficfTransformer, load_patents, read_patents, tidy_patents
from hfslab.corpus import save_table, texts_of
from hfslab.exercises import check, hint, quiz, solution
from hfslab.views import figure, live, show, table, tiles

# %% [markdown]
# ## Export a search
#
# You need titles, abstracts and IPC codes, for a few hundred patents or more, in English. Menus move,
# so look for the words in italics.
#
# | Service | How | What you get |
# |:--|:--|:--|
# | **Lens** | Search, then *Export*, as CSV. Keep the fields *Title*, *Abstract* and *IPCR Classifications*. | The fullest of the three. |
# | **Espacenet** | Search, then *Download* the *List* from the results' menu, as xlsx or CSV. | Prefer xlsx, which has no trouble with accents. Without abstracts, titles alone are used. |
# | **Patentscope** | Sign in, search, then *Download* the results. | An xls file. |
# | **Your own table** | Columns `id`, `title`, `abstract` and `ipc`. | CSV, TSV, xlsx or Parquet. |
#
# Google Patents exports no codes, so its files cannot be used. Do not clean the file first: it is read
# as downloaded. If it has no IPC codes, those of the [CPC](reference/glossary.ipynb#ipc), a finer relative, are read instead.
#
# No file yet? The next cell writes a stand-in, in the style of Lens: our patents that mention a
# battery or a fuel cell. We repeat twenty of them, as patent families do.

# %%
results = Path("my_results")
results.mkdir(exist_ok=True)

hits = load_patents("exp2").loc[lambda p: texts_of(p).str.contains("battery|fuel cell", case=False)]
hits = pd.concat([hits, hits.head(20).assign(id=lambda p: p.id + " (family)")])
columns = {
    "Display Key": "US " + hits.id,
    "Title": hits.title,
    "Abstract": hits.abstract,
    "IPCR Classifications": hits.labels.str.join(";;"),
}
save_table(pd.DataFrame(columns), results / "example_export.csv")

# %% [markdown]
# ## Read it
#
# Upload your file, or type its path and press Enter. An upload wins over the path. For a file above
# 10 MB, drag it into the file browser on the left and use the path.

# %%
upload = FileUpload(description="Upload a file")
path = Text(str(results / "example_export.csv"), continuous_update=False)


def read_mine(upload, path):
    return read_patents(BytesIO(upload[0].content) if upload else path)


def preview(upload, path):
    mine = read_mine(upload, path)
    return f"{len(mine):,} patents. The first three:", mine[["id", "title", "labels"]].head(3)


live(preview, upload=upload, path=path)

# %% [markdown]
# After choosing a file, **run the cells from here down**. If a message asks you to name a column or an
# encoding, add that argument to `read_patents` above.

# %%
mine = read_mine(upload.value, path.value)
sizes = mine.label.value_counts()

tiles(
    {
        "patents": len(mine),
        "without codes": mine.label.isna().sum(),
        "first labels": len(sizes),
        "of those, with one patent": (sizes == 1).sum(),
    }
)

# %% tags=["hide-input"]
ax = figure(
    f"{(sizes < 10).sum()} of this search's {len(sizes)} labels have under ten patents",
    x="labels, from the commonest to the rarest",
    y="patents with it as first label",
)
ax.stairs(sizes, fill=True)
show(ax, alt="Class sizes in falling order: a few large classes, then a long tail of tiny ones.")

# %% [markdown]
# ## Tidy it
#
# Real searches are ragged. A class of one patent cannot be both learned and tested, and the copies in a
# *family*, one invention filed several times, would leak across [folds](reference/glossary.ipynb#fold). There are three remedies: cut the labels at a higher level,
# drop rare classes, and drop duplicates. Each costs something, so `tidy_patents` reports what it did.
# It counts all of a patent's labels, so it finds more classes than there are first labels.
#
# Predict which keeps more patents: level 5 or level 3, with at least ten a class. Then try it.


# %%
def try_tidying(level=5, min_class_size=10, drop_duplicates=True):
    return tidy_patents(mine, level=level, min_class_size=min_class_size, drop_duplicates=drop_duplicates)[1]


live(try_tidying, level=(1, 5), min_class_size=(1, 50), drop_duplicates=True)

# %% [markdown]
# Put the values that suit your file here.

# %%
tidy, report = tidy_patents(mine, level=5, min_class_size=10, drop_duplicates=True)
print(*report, sep="\n")

# %% [markdown]
# ## Explore it
#
# The explorer opens with what lesson 10 advises: a score that generalises, judged on held-out patents.
# If all your patents share a section, that level has one class and nothing to say.

# %%
explorer = Explorer(tidy, k=100, strategy="weighted", criterion="posterior-entropy", protocol="held-out")
explorer

# %% [markdown]
# ## Save the terms and the vectors
#
# This takes the explorer's settings as they stand, so run it again after you move them.

# %%
vectorizer = TermVectorizer()
X = vectorizer.fit_transform(texts_of(tidy))
selector = explorer.selector.fit(X, tidy.labels)

terms = selector.describe(vectorizer.get_feature_names_out())
save_table(terms, results / "terms.csv")
table(terms.head())

# %% [markdown]
# The vectors are sparse, so we save a row for each non-zero weight.

# %%
weights = TficfTransformer().fit_transform(selector.transform(X), tidy.labels).tocoo()
kept = selector.get_feature_names_out(vectorizer.get_feature_names_out())

vectors = pd.DataFrame(
    {"id": tidy.id.to_numpy()[weights.row], "term": kept[weights.col], "tficf": weights.data}
)
save_table(vectors, results / "vectors.csv")
print(f"{len(vectors):,} weights saved in {results}")

# %% [markdown]
# ## Suggest subgroups for a new abstract
#
# The library's parts are scikit-learn estimators, so they chain into one pipeline from raw text to a
# label. Logistic regression gives each label a probability.

# %%
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from hfslab import IPC, GreedySelector

model = make_pipeline(
    TermVectorizer(),
    GreedySelector(k=300),
    TfidfTransformer(sublinear_tf=True),
    LogisticRegression(C=10, max_iter=1000),
)
model.fit(texts_of(tidy), tidy.label)
names, classifier = model[:-1].get_feature_names_out(), model[-1]

# %% [markdown]
# A term's push towards a label is its weight in the text times its coefficient for that label. (With
# only two labels, scikit-learn stores one row of coefficients, and the other is its negative.)

# %%
coefficients = (
    classifier.coef_ if len(classifier.classes_) > 2 else np.vstack([-classifier.coef_, classifier.coef_])
)


def title_of(symbol):  # a subgroup's title only makes sense after its group's
    return " › ".join(dict.fromkeys([symbol.cut(4).title, symbol.title]))


# %%
def suggest(abstract):
    vector = model[:-1].transform([abstract]).toarray()
    if not vector.any():
        return "This text has none of the chosen terms, so there is nothing to go on."
    rows = pd.DataFrame({"label": classifier.classes_, "probability": classifier.predict_proba(vector)[0]})
    rows["title"] = [title_of(IPC.parse(label, cpc=True)) for label in rows.label]
    rows["because of"] = [
        [names[i] for i in np.argsort(-push)[:4] if push[i] > 0] for push in vector * coefficients
    ]
    return table(rows.nlargest(3, "probability"), digits=2)


# %%
example = "Coolant flows through a plate between the battery cells, and a fan carries the heat away."
suggest(example)

# %% [markdown]
# Paste in an abstract of your own. The model knows only the labels of your search, and will offer one
# of them for any text at all. For how often it is right, go by held-out figures, not by its
# probabilities.

# %%
live(suggest, abstract=Textarea(example, rows=4))

# %% [markdown]
# The same from a terminal: `hfslab experiment FILE` and `hfslab select FILE -k 300 --csv terms.csv`.
#
# ## Exercises
#
# ### 13.1 By hand
# Six patents have the labels `H01M 8/02`, `H01M 8/04`, `H01M 8/04`, `H01M 10/42`, `H01M 10/60` and
# `H02J 7/00`. You cut them at level 4, then drop the classes with fewer than two patents. How many
# patents are left?

# %% exercise="13.1"
### BEGIN SOLUTION
patents_left = 5  # three in H01M 8, and two in H01M 10
### END SOLUTION

# %%
check("13.1", patents_left)

# %% [markdown]
# ### 13.2 Write the function
# `labels` has a list of labels for each patent. Remove every label that fewer than `minimum` patents
# have. Keep the rest in order, and a list for each patent, even if it ends up empty.


# %% exercise="13.2"
def drop_rare(labels, minimum):
    """drop_rare([["a", "b"], ["a"], ["c"]], 2) is [["a"], ["a"], []]."""
    ### BEGIN SOLUTION
    everything = [label for row in labels for label in row]
    return [[label for label in row if everything.count(label) >= minimum] for row in labels]
    ### END SOLUTION


# %%
check("13.2", drop_rare)

# %% [markdown]
# ### 13.3 Investigate
# How far can you trust `suggest`? Split `tidy` in two, and fit a copy of `model` (`sklearn.base.clone`)
# on one part. On the other, how often is the true label its first suggestion, and how often among its three?

# %% exercise="13.3"
### BEGIN SOLUTION
from sklearn.base import clone
from sklearn.model_selection import train_test_split

train, test = train_test_split(tidy, stratify=tidy.label, random_state=0)
trial = clone(model).fit(texts_of(train), train.label)
ranked = trial.classes_[np.argsort(-trial.predict_proba(texts_of(test)))] == test.label.to_numpy()[:, None]
print(f"first {ranked[:, 0].mean():.0%}, among three {ranked[:, :3].any(axis=1).mean():.0%}")
print(f"always guessing the commonest label: {tidy.label.value_counts(normalize=True).max():.0%}")
# A short list for a person to choose from is far more dependable than a single answer.
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz(13)

# %% [markdown]
# ## Take-aways
#
# 1. Read the export as it is, and read the report of what was missing.
# 2. Cut the labels, drop rare classes and drop duplicates before you trust a held-out figure.
# 3. A linear pipeline can name the terms behind each suggestion.
#
# **Next:** [14 · Spread within a class](14_class_spread.ipynb)
