# %% [markdown]
# # 15 · The cloud classifier
#
# An SVM keeps a weight for every term in every class. **Could three numbers be enough to describe a
# class?** The classifier CCJU-TC, "cloud concept jumping up", says yes, and its paper reports that it
# beats SVM, k-NN and naive Bayes.
#
# Our copy of the paper lacks its equations. The steps are the paper's, and **the formulas are our
# reconstruction**.
#
# **You will learn to**
# - sum up a list of numbers as a [cloud](reference/glossary.ipynb#cloud), merge clouds and compare them;
# - follow a patent through the classifier;
# - find out which step of a method is failing before you blame the method.

# %%
import numpy as np
import pandas as pd
from scipy.stats import norm

from hfslab import IPC, load_patents
from hfslab.evaluation import Study
from hfslab.exercises import check, hint, quiz, solution
from hfslab.related import Cloud, CloudClassifier
from hfslab.views import COLOURS, dots, figure, line, live, plot, progress, show, side_by_side, tiles

# %% [markdown]
# ## A cloud from five numbers
#
# **Ex** is their centre. **En** is their spread, scaled so that it equals the standard deviation for a
# normal distribution. **He** is how far the two measures of spread disagree: how un-normal they are.

# %%
values = np.array([1, 2, 3, 4, 5])
ex = values.mean()
en = np.sqrt(np.pi / 2) * np.abs(values - ex).mean()
he = np.sqrt(abs(values.var(ddof=1) - en**2))

assert np.allclose((ex, en, he), Cloud.of(values))
print(f"Ex {ex:.3f}, En {en:.3f}, He {he:.3f}")

# %% [markdown]
# Two clouds are similar if their normal curves overlap: the area under both runs from 0 to 1. Drag the
# red cloud. One of the three sliders changes how the cloud looks, but not the overlap. Which?

# %%
grid = np.linspace(-6, 6, 200)


def drag(Ex=2.0, En=1.0, He=0.1):
    cloud = Cloud(Ex, En, He)
    drops = plot(dots(*cloud.drops(300), radius=2), x="value", y="how typical", xlim=(-8, 8), ylim=(0, 1))
    curves = plot(
        line(grid, norm.pdf(grid), "fixed"),
        line(grid, norm.pdf(grid, Ex, En), "yours", COLOURS["red"]),
        x="value",
        y="density",
        ylim=(0, 0.8),
    )
    return tiles({"overlap": cloud.overlap(Cloud(0, 1))}), side_by_side(drops, curves)


live(drag, Ex=(-3.0, 3.0), En=(0.5, 2.0), He=(0.0, 0.8, 0.05))

# %% [markdown]
# ## Jumping up
#
# Each training document becomes a cloud. The two closest clouds of a class merge into one that spans
# both, again and again, until a single *concept* is left. Will it be as wide as its parts, or wider?

# %%
parts = [Cloud(0, 1), Cloud(1, 1), Cloud(4, 1)]
concept = Cloud.jump_up(parts)

assert concept.en == 2 and concept.ex > np.mean([part.ex for part in parts])
concept

# %% [markdown]
# Wider, and pulled towards the outlier, which was merged last and so counts for half. Keep that in
# mind.
#
# ## From a patent to a cloud
#
# A patent's numbers are its *fluctuations* about a class: for each of 500 terms, how far its TF-IDF
# weight is from the class's mean, in units of the class's deviation. To avoid dividing by zero we add
# some of the corpus's deviation; `damping` says how much.
#
# A new patent gets one cloud for each class, and goes to the class whose concept it overlaps most.

# %%
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.pipeline import make_pipeline

patents = load_patents("exp1")
study = Study(patents, "held-out")
paths = np.array([IPC.parse(label).path for label in patents.label])
train, test = study.splits[0]
weights = TfidfTransformer().fit(study.counts[train]).transform(study.counts)


# %%
def try_reading(**options):
    return CloudClassifier(**options).fit(weights[train], paths[train, 2]).score(weights[test], paths[test, 2])


first = try_reading()
assert first < 0.4
print(f"Right subclass, out of 8, on one held-out fold: {first:.0%}")

# %% [markdown]
# That is poor. Before blaming the paper, suspect our reading of it. Compare one merged concept with the
# plain average of the clouds that went into it.

# %%
concepts = {
    merge: CloudClassifier(merge=merge).fit(weights[train], paths[train, 2]).concepts_[0]
    for merge in ("average", "jump")
}
assert concepts["jump"].ex > concepts["average"].ex

# %% tags=["hide-input"]
ax = figure(
    "Jumping up carries a concept away from its typical patent",
    x="fluctuation about subclass G06F",
    y="density",
)
axis = np.linspace(-0.4, 0.7, 300)
for cloud, label in zip(concepts.values(), ["average of its patents' clouds", "after jumping up"]):
    ax.plot(axis, norm.pdf(axis, cloud.ex, cloud.en), label=label)
ax.legend()
show(ax, alt="Two overlapping bell curves. The merged concept lies to the right of the average one.")

# %% [markdown]
# The merged concept describes a patent that fits its class rather badly. So a patent that fits well can
# look more like some *other* class's concept. There are two things to try: average instead of merging,
# and damp less, so that a term that the class never uses counts heavily against it.

# %%
readings = pd.DataFrame(
    {
        merge: {damping: try_reading(merge=merge, damping=damping) for damping in (1, 0.1, 0.01)}
        for merge in ("jump", "average")
    }
)

assert readings.jump[0.01] > first + 0.2 and (readings.average > readings.jump).all()
(100 * readings).round().rename_axis("damping")

# %% [markdown]
# Both help. Low damping is a better reading of the paper's conversion. Averaging helps more, but it is
# no longer the paper's method, so we keep it as a variant.
#
# ## The race, at every level
#
# The rivals are the SVM, [naive Bayes](reference/glossary.ipynb#naive-bayes), [k-NN](reference/glossary.ipynb#k-nn) and *nearest centroid*, which picks the class
# whose mean vector is closest.
#
# Every classifier gets the same 500 terms. We chose the damping by looking at the first fold, so we
# score on the other four. The control is an SVM that learns from shuffled labels.

# %%
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.preprocessing import Normalizer
from sklearn.svm import LinearSVC

classifiers = {
    "SVM": LinearSVC(random_state=0),
    "naive Bayes": MultinomialNB(alpha=0.1),
    "nearest centroid": NearestCentroid(),
    "k-NN": KNeighborsClassifier(15, metric="cosine", weights="distance"),
    "clouds, averaged": CloudClassifier(damping=0.1, merge="average"),
    "clouds, jumping up": CloudClassifier(damping=0.01),
}


# %%
def race(level, fold):
    (train, test), y = study.splits[fold], paths[:, level - 1]
    prepare = make_pipeline(TfidfTransformer(), SelectKBest(chi2, k=500), Normalizer())
    X = prepare.fit(study.counts[train], y[train]).transform(study.counts)
    marks = {name: model.fit(X[train], y[train]).score(X[test], y[test]) for name, model in classifiers.items()}
    control = LinearSVC(random_state=0).fit(X[train], np.random.default_rng(0).permutation(y[train]))
    return marks | {"shuffled labels": control.score(X[test], y[test])}


# %%
levels = progress(range(1, 6), "Racing")
means = {level: pd.DataFrame(race(level, fold) for fold in range(1, 5)).mean() for level in levels}
marks = 100 * pd.DataFrame(means).T

assert (marks["clouds, jumping up"] < marks[list(classifiers)[:4]].min(axis=1)).all()
assert (marks["clouds, jumping up"] > marks["shuffled labels"]).all()

# %% tags=["hide-input"]
ax = figure("Our cloud classifier learns, but trails the four usual classifiers at every level")
marks.plot(
    ax=ax,
    style=["o-", "s-", "^-", "v-", "D--", "X--", ":"],
    xticks=marks.index,
    xlabel="IPC level",
    ylabel="accuracy, held out (%)",
)
ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
show(
    ax,
    alt="Accuracy falls with the level for all classifiers. Four usual ones lie together at the top, then averaged clouds, then merged clouds, then the shuffled control.",
)

# %% [markdown]
# A cloud forgets which term had which value. All that it knows of a class comes through the
# fluctuations, that is, from the distance to the class's mean, and nearest centroid uses that distance
# directly. This is a loss for *our reconstruction, on patents*. It does not refute the paper.
#
# And three numbers are not enough: the classifier also keeps a mean and a deviation for every term in
# every class.
#
# ## Exercises
#
# ### 15.1 By hand
# Our rule for merging, with $Ex_1 \le Ex_2$, is
#
# $$Ex = \frac{Ex_1 + Ex_2}{2} + \frac{En_2 - En_1}{4} \qquad En = \frac{Ex_2 - Ex_1}{4} + \frac{En_1 + En_2}{2}$$
#
# Merge a cloud with Ex = 6 and En = 3 and one with Ex = 2 and En = 1. Give `[Ex, En]`.

# %% exercise="15.1"
### BEGIN SOLUTION
merged = [4 + 2 / 4, 4 / 4 + 2]
### END SOLUTION

# %%
check("15.1", merged)

# %% [markdown]
# ### 15.2 Write the function
# Return Ex, En and He of a NumPy array.


# %% exercise="15.2"
def cloud_of(values):
    """cloud_of(np.array([1, 2, 3, 4, 5])) is (3, 1.503977, 0.487907)."""
    ### BEGIN SOLUTION
    ex = values.mean()
    en = np.sqrt(np.pi / 2) * np.abs(values - ex).mean()
    return ex, en, np.sqrt(abs(values.var(ddof=1) - en**2))
    ### END SOLUTION


# %%
check("15.2", cloud_of)

# %% [markdown]
# ### 15.3 Investigate
# How much does one odd document move a concept? Make 200 clouds with Ex near 0, add one with Ex = 5, and
# compare jumping up with averaging. Does it help to have 2,000 ordinary clouds?

# %% exercise="15.3"
### BEGIN SOLUTION
for n in (200, 2000):
    crowd = [Cloud(ex, 1) for ex in np.random.default_rng(0).normal(0, 0.1, n)] + [Cloud(5, 1)]
    print(f"{n} clouds: merged Ex {Cloud.jump_up(crowd).ex:.2f}, average Ex {np.mean(crowd, axis=0)[0]:.3f}")
# A merger ignores how many documents stand behind each side, so more data does not steady it.
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz(15)

# %% [markdown]
# ## Take-aways
#
# 1. A cloud is a centre, a spread and the spread's unsteadiness. Similarity is overlap.
# 2. Merging without counting lets one odd document drag a whole class.
# 3. When a reconstruction fails, try other readings, and say whose failure it is.
#
# **Next:** [16 · Compression as features](16_compression_features.ipynb)
