# %% [markdown]
# # 17 · Maps from several viewpoints
#
# An analyst with 2,400 patents wants a map, not a label. A title says what an invention *is*, and an
# abstract says how it *works*. **What if each had its own map, and the maps could talk?** That is
# MultiSOM.
#
# We had only the evaluation section of its paper. **The training, the zones, the rule by which the maps
# talk and the formulas of quality are our reconstruction.**
#
# **You will learn to**
# - train a [self-organising map](reference/glossary.ipynb#self-organising-map), and read its zones;
# - light up one map from another;
# - measure a map without labels, and check the measure with a [control](reference/glossary.ipynb#control).

# %%
import numpy as np
import pandas as pd

from hfslab import TermVectorizer, load_patents
from hfslab.corpus import texts_of
from hfslab.exercises import check, hint, quiz, solution
from hfslab.related import ViewpointMap, map_quality, propagate
from hfslab.related.viewpoints import train_map
from hfslab.views import draw_map, figure, live, node_grid, panels, progress, show, side_by_side, table, tiles

# %% [markdown]
# ## A map of two nodes
#
# Each node has a *prototype*, and each point belongs to the nearest one. In a round of training, a
# prototype moves to the mean of its own points and, more weakly, of its **neighbours'** points. That
# pull is what puts similar things side by side.
#
# Take the points 0, 1 and 4, and prototypes at 0 and 4. Will the prototypes move apart or together?

# %%
points = np.array([0.0, 1.0, 4.0])
nearest = np.array([0, 0, 1])
pull = np.exp(-((np.array([[0], [1]]) - nearest) ** 2) / 2)  # nodes by points
moved = pull @ points / pull.sum(axis=1)

assert np.allclose(moved, train_map(np.array([[[0.0], [4.0]]]), points[:, None], epochs=1, sigma=1).ravel())
moved.round(3)

# %% [markdown]
# ## Two maps of the same patents
#
# `ViewpointMap` does that with the MiniSom library, on a grid of 10 × 10 nodes. It names each node
# after the heaviest term of its patents. Adjoining nodes with the same name form a *zone*. We also train
# a global map, on title and abstract together, for later.

# %%
patents = load_patents("exp1")
counts, names, maps = {}, {}, {}
views = {"title": patents.title, "abstract": patents.abstract, "global": texts_of(patents)}
for view, texts in progress(views.items(), "Training maps"):
    vectorizer = TermVectorizer()
    counts[view] = vectorizer.fit_transform(texts)
    maps[view] = ViewpointMap(side=10).fit(counts[view])
    names[view] = np.append(vectorizer.get_feature_names_out(), "")[maps[view].node_terms_]

# %% [markdown]
# ## The maps talk
#
# Switch on a zone of the title map. Each of its patents also sits somewhere on the abstract map. A node
# there lights up by the share of its patents that are switched on, counting for more those that fit
# their title node well.

# %%
title, abstract = maps["title"], maps["abstract"]


def light(zone, partners=abstract.nodes_):
    active = np.flatnonzero(title.zones_ == zone)
    return propagate(title.nodes_, title.closeness_, partners, active).reindex(range(100), fill_value=0)


zone_of = pd.Series(title.zones_[title.nodes_])[title.nodes_ >= 0]
zones = {
    f"{names['title'][title.zones_ == zone][0]} (zone {zone}, {n} patents)": zone
    for zone, n in zone_of.value_counts().items()
}

# %%
largest_name, largest = next(iter(zones.items()))
strongest = light(largest).nlargest(20).index
share = np.isin(abstract.nodes_[zone_of.index[zone_of == largest]], strongest).mean()

# %% tags=["hide-input"]
left, right = panels(
    f"A fifth of the abstract map holds {share:.0%} of the title zone “{largest_name.split()[0]}”",
    ["title map: switched on", "abstract map: activity, from 0 to 1"],
    height=4.2,
)
draw_map(left, names["title"], title.zones_, title.zones_ == largest)
draw_map(right, names["abstract"], abstract.zones_, light(largest))
show(
    left,
    alt="Two grids of named nodes. A block of nodes is shaded on the title map, and a few patches of nodes are shaded on the abstract map.",
)

# %% [markdown]
# Choose other zones. Predict first: will a zone named after a *thing* light up a tighter region than one
# named after a vague word? The table lists patents from the node that takes most of the zone.


# %%
def explore(zone):
    activity = light(zone)
    inside = zone_of.reindex(patents.index) == zone
    behind = inside & (abstract.nodes_ == np.bincount(abstract.nodes_[inside]).argmax())
    source = ["Title map", node_grid(names["title"], title.zones_, title.zones_ == zone)]
    target = ["Abstract map", node_grid(names["abstract"], abstract.zones_, activity)]
    return side_by_side(source, target), table(patents.loc[behind, ["id", "label", "title"]].head(5))


live(explore, zone=list(zones.items()))

# %% [markdown]
# Any zone lights up *something*. As a control, pair each title with a random patent's abstract. If
# the maps really agree, a zone's patents should keep each other company on the abstract map.


# %%
def company(zone, partners):
    """The mean activity of the nodes on which the zone's patents sit."""
    return light(zone, partners)[partners[zone_of.index[zone_of == zone]]].mean()


strangers = np.random.default_rng(0).permutation(abstract.nodes_)
pairings = {"real pairs": abstract.nodes_, "shuffled pairs": strangers}
together = {name: np.mean([company(z, p) for z in zones.values()]) for name, p in pairings.items()}

assert together["real pairs"] > 1.5 * together["shuffled pairs"]
tiles(together)

# %% [markdown]
# ## How good is a map?
#
# The paper measures a map without labels. A term is *peculiar* to the node where it weighs most.
# **Recall** is the share of the term's patents that are on that node. **Precision** is the share of the
# node's patents that have the term. **F** is their harmonic mean. Here are five documents, on two nodes
# and then all on one.

# %%
toy = [[1, 1, 0], [1, 1, 0], [1, 0, 1], [0, 0, 1], [0, 1, 1]]
measures = ["recall", "precision", "F"]
pd.DataFrame(
    [map_quality(toy, [0, 0, 0, 1, 1]), map_quality(toy, [0] * 5)], ["two nodes", "one node"], measures
).round(3)

# %% [markdown]
# A single node, which is no map at all, gets perfect recall and a fine F. So the paper does not maximise
# F. It tries sides from 6 to 24, and takes the *break-even* size, where recall and precision are
# closest. To keep this quick, we map 600 titles and try four sides.

# %%
sizes = ViewpointMap().break_even(counts["title"][:600], sides=[6, 12, 18, 24])
assert sizes.precision.is_monotonic_increasing and sizes.recall[6] > sizes.recall[24]

# %% tags=["hide-input"]
ax = figure(f"Larger maps trade recall for precision; the two are closest at side {sizes.chosen.idxmax()}")
sizes.drop(columns="chosen").rename(columns={"f": "F"}).plot(
    ax=ax, marker="o", xticks=sizes.index, xlabel="side of the map (600 titles)", ylabel="score", ylim=(0, 1)
)
show(
    ax,
    alt="Precision rises with the side of the map and recall falls slightly, so the two lines approach each other.",
)

# %% [markdown]
# ## Viewpoints against one global map
#
# The paper claims that viewpoint maps have a higher F, on average, than a global map. We add two
# yardsticks: k-means with as many clusters, and the same map with its patents dealt out at random.

# %%
from sklearn.cluster import KMeans


def qualities(view):
    weights, nodes = maps[view].tfidf_.transform(counts[view]), maps[view].nodes_
    groupings = {
        "map": nodes,
        "k-means": KMeans(100, random_state=0).fit_predict(weights),
        "shuffled": np.random.default_rng(0).permutation(nodes),
    }
    return {(view, name): map_quality(weights, grouping) for name, grouping in groupings.items()}


quality = pd.DataFrame(qualities("title") | qualities("abstract") | qualities("global"), index=measures).T
quality.round(3)

# %%
F = quality.F.unstack()
lead = F["map"][["title", "abstract"]].mean() - F["map"]["global"]

assert abs(lead) < 0.04 and (F["shuffled"] > 0.8 * F["map"]).all()
print(f"Mean F of the two viewpoints, less F of the global map: {lead:+.3f}")

# %% [markdown]
# We find no clear lead for the viewpoints. Worse, the **shuffled** maps keep most of the score. A
# term that occurs in one patent has perfect recall wherever that patent lands, and half of our terms
# are of that kind. So F can neither support nor refute the claim here. The better evidence for the
# maps is the control above: real pairs light each other up more than strangers do.
#
# ## Exercises
#
# ### 17.1 By hand
# A node of the abstract map holds three patents, whose closeness to their title nodes is 0.9, 0.6 and
# 0.5. Only the first is in the zone that is switched on. What is the node's activity?

# %% exercise="17.1"
### BEGIN SOLUTION
node_activity = 0.9 / (0.9 + 0.6 + 0.5)
### END SOLUTION

# %%
check("17.1", node_activity)

# %% [markdown]
# ### 17.2 Write the function
# Both arguments are NumPy arrays of True and False, with an entry for each patent. Return one term's
# recall and precision on one node, in that order.


# %% exercise="17.2"
def term_quality(has_term, on_node):
    """If the term is in 4 patents, the node has 5, and they share 2, the answer is (0.5, 0.4)."""
    ### BEGIN SOLUTION
    both = (has_term & on_node).sum()
    return both / has_term.sum(), both / on_node.sum()
    ### END SOLUTION


# %%
check("17.2", term_quality)

# %% [markdown]
# ### 17.3 Investigate
# Can the measure be repaired? Compute F for the abstract map and its shuffled control again, on only
# those terms that occur in at least ten patents. Does the map pull clear?

# %% exercise="17.3"
### BEGIN SOLUTION
weights = abstract.tfidf_.transform(counts["abstract"])[:, counts["abstract"].getnnz(axis=0) >= 10]
print(f"map {map_quality(weights, abstract.nodes_)[2]:.2f}, shuffled {map_quality(weights, strangers)[2]:.2f}")
# Without the rare terms, which any grouping gets right, the control falls to about half the map's F.
### END SOLUTION

# %% [markdown]
# ## Quiz

# %%
quiz(17)

# %% [markdown]
# ## Take-aways
#
# 1. A self-organising map is a clustering in which neighbours resemble each other.
# 2. Maps of the same documents can talk, because each document has a place on both.
# 3. A quality score means little until you have seen what a shuffled control gets.
#
# **Next:** [18 · What should I use?](18_what_should_i_use.ipynb)
