# %% [markdown]
# # 02 · From patents to terms
#
# A classifier cannot read. It needs each patent as a row of numbers. **Which words should get a
# column, and what happens to a patent that has none of them?**
#
# **You will learn to**
# - turn a text into [terms](reference/glossary.ipynb#term) by tagging, dropping stop words and lemmatising;
# - read a sparse matrix of counts;
# - spot [zero vectors](reference/glossary.ipynb#zero-vector), the problem that the paper sets out to solve.

# %%
import numpy as np
import pandas as pd
from ipywidgets import SelectionSlider, Textarea

from hfslab import TermVectorizer, load_patents
from hfslab.corpus import lemmatize, split_sentences, tag
from hfslab.exercises import check, hint, quiz, solution
from hfslab.views import COLOURS, chips, figure, live, show, side_by_side, tiles

# %% [markdown]
# ## One sentence, four steps
#
# Here is a sentence in the style of a patent. **Step 1** splits it into tokens.

# %%
sentence = "The other batteries are cooled quickly by two rotating fans that cool each battery."
[tokens] = split_sentences(sentence)
chips(tokens)

# %% [markdown]
# **Step 2** tags each token with its part of speech. The paper keeps nouns (tags that start with
# `NN`), adjectives (`JJ`) and verbs (`VB`), for those say what an invention is and does.

# %%
tagged = tag(tokens)
chips(f"{word} {part}" for word, part in tagged)

# %%
content = [(word.lower(), part) for word, part in tagged if part[:2] in ("NN", "JJ", "VB")]
chips(word for word, part in content)

# %% [markdown]
# *Other* is an adjective and *are* is a verb, but neither tells one patent from the next. **Step 3**
# drops such [stop words](reference/glossary.ipynb#stop-word).

# %%
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

useful = [(word, part) for word, part in content if word not in ENGLISH_STOP_WORDS]
chips(word for word, part in useful)

# %% [markdown]
# **Step 4** replaces each word by its [lemma](reference/glossary.ipynb#lemma), the form that a dictionary lists. How many
# *different* terms will be left? Decide, then run the cell.

# %%
terms = [lemmatize(word, part) for word, part in useful]
pd.Series(terms).value_counts().to_frame("count").T

# %% [markdown]
# `TermVectorizer` does the same four steps. Type a sentence of your own, and switch the steps off one
# at a time. Our tagger looks each word up in a list and ignores its neighbours, so it is quick, and
# you can fool it.

# %%
assert TermVectorizer().build_analyzer()(sentence) == terms


def extract(text, drop_stop_words=True, use_lemmas=True):
    stop_words = None if drop_stop_words else ()
    lemmatizer = lemmatize if use_lemmas else lambda word, part: word
    analyze = TermVectorizer(stop_words=stop_words, lemmatizer=lemmatizer).build_analyzer()
    parts = [f"{word} {part}" for tokens in split_sentences(text) for word, part in tag(tokens)]
    return "Tags:", chips(parts, COLOURS["grey"]), "Terms:", chips(analyze(text))


live(extract, text=Textarea(sentence), drop_stop_words=True, use_lemmas=True)

# %% [markdown]
# Tagger and lemmatiser are arguments, so you can pass `nltk.pos_tag` or a stemmer instead. The
# defaults need no download.
#
# ## All the patents: a sparse matrix
#
# Now the titles and abstracts of the whole corpus. Each patent gets a row, each term a column, and
# each cell says how often the term occurs. That row is the patent's [vector](reference/glossary.ipynb#vector).

# %%
patents = load_patents("exp1")
vectorizer = TermVectorizer()
X = vectorizer.fit_transform(patents.title + ". " + patents.abstract)
vocabulary = vectorizer.get_feature_names_out()

print(f"{X.shape[0]:,} patents × {X.shape[1]:,} terms. Cells that are not zero: {X.nnz / np.prod(X.shape):.2%}")

# %% [markdown]
# Nearly every cell is zero, so a [sparse matrix](reference/glossary.ipynb#sparse-matrix) stores only the others. Here is the top of one
# patent's row.

# %%
row = X[5]
print(patents.title[5])
pd.Series(row.data, index=vocabulary[row.indices]).nlargest(8).to_frame("count").T

# %% [markdown]
# A term's [document frequency](reference/glossary.ipynb#document-frequency) is the number of patents that contain it, however often. What share
# of the terms would you guess occur in just one patent?

# %%
frequency = X.getnnz(axis=0)
once = np.mean(frequency == 1)

# %% tags=["hide-input"]
ax = figure(
    f"{once:.0%} of the terms occur in a single patent",
    x="terms, from the commonest to the rarest",
    y="patents with the term (log scale)",
)
ax.semilogy(np.sort(frequency)[::-1])
show(
    ax,
    alt="A curve drops steeply from over a thousand patents and runs flat at one patent for the last half of the terms.",
)

# %% [markdown]
# Remember that long flat tail. It decides the story of this course.
#
# ## Zero vectors
#
# [Feature selection](reference/glossary.ipynb#feature-selection) keeps k columns and throws the rest away. A patent with none of the kept terms
# becomes a row of zeros, and no classifier can do anything with it. The share of rows that are *not*
# all zero is the [coverage](reference/glossary.ipynb#coverage).
#
# Predict: how many of the **commonest** terms does it take to cover nine patents in ten? And how many
# of the **rarest**?

# %%
commonest_first = np.argsort(-frequency, kind="stable")


def keep(which="rarest", k=100):
    columns = (commonest_first if which == "commonest" else commonest_first[::-1])[:k]
    covered = X[:, columns].getnnz(axis=1) > 0
    figures = {"coverage": covered.mean(), "zero vectors": (~covered).sum()}
    return tiles(figures), chips(vocabulary[columns], most=20)


sizes = [1, 2, 3, 5, 10, 30, 100, 300, 1000, 2000, 3000, 4000, 5000, 6000]
live(keep, which=["rarest", "commonest"], k=SelectionSlider(options=sizes, value=100))

# %% [markdown]
# Here are just the ten commonest terms.

# %%
side_by_side(*keep("commonest", 10))

# %% [markdown]
# Common terms cover nearly everything, but *include* and *method* say nothing about the label. Rare
# terms are telling, but cover little. A good selector has to find terms that do both.
#
# ## Exercises
#
# ### 2.1 By hand
# Four patents have these counts. You keep only *anode* and *pixel*. What is the coverage, from 0 to 1?
#
# | | anode | device | pixel |
# |:--|--:|--:|--:|
# | patent 1 | 3 | 1 | 0 |
# | patent 2 | 0 | 2 | 0 |
# | patent 3 | 1 | 0 | 1 |
# | patent 4 | 0 | 4 | 2 |

# %% exercise="2.1"
### BEGIN SOLUTION
small_coverage = 3 / 4
### END SOLUTION

# %%
check("2.1", small_coverage)

# %% [markdown]
# ### 2.2 Write the function
# `counts` is a NumPy array of patents by terms. Return the document frequency of each term.


# %% exercise="2.2"
def document_frequency(counts):
    """document_frequency(np.array([[3, 0], [1, 2]])) is [2, 1]."""
    ### BEGIN SOLUTION
    return (counts > 0).sum(axis=0)
    ### END SOLUTION


# %%
check("2.2", document_frequency)

# %% [markdown]
# ### 2.3 Investigate
# A *stemmer* chops endings off instead of looking words up. Pass NLTK's `PorterStemmer` as the
# lemmatiser. How much smaller does the vocabulary get, and what does it wrongly merge?

# %% exercise="2.3"
### BEGIN SOLUTION
from nltk.stem import PorterStemmer

stem = PorterStemmer().stem
stemming = TermVectorizer(lemmatizer=lambda word, part: stem(word)).fit(patents.title + ". " + patents.abstract)
print(len(vocabulary), "lemmas, and", len(stemming.vocabulary_), "stems")
print([term for term in vocabulary if stem(term) in ("gener", "organ")])
# Fewer columns, but "organic" (a material) is now the same term as "organize".
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz(2)

# %% [markdown]
# ## Take-aways
#
# 1. Terms are the lemmas of nouns, adjectives and verbs that are not stop words.
# 2. The matrix of counts is almost all zeros, and a great many terms occur in one patent only.
# 3. Keeping few terms can leave a patent with a zero vector. Coverage measures who is left.
#
# **Next:** [03 · hp-entropy](03_hp_entropy.ipynb)
