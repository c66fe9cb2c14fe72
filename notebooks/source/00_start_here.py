# %% [markdown]
# # 00 · Start here
#
# A patent office files every invention under a label such as `H01M 10/60`: *cooling a battery*. The
# labels form a tree, five levels deep. To file patents by machine, we describe each one by the words
# in it. But patents use thousands of words. **If you could keep only a thousand, which would you
# keep, and can the tree help you choose?**
#
# Chen and Chiu gave an answer in *Vector space model for patent documents with hierarchical class
# labels* (Journal of Information Science). In this course you build their method, run it on real
# patents, test its claims, and then improve on it. On the way you learn the standard toolbox of
# *feature selection*, the craft of choosing which few things to measure. You end with a tool that
# files any patent.
#
# **In the next ten minutes** you will meet the data, steer the method with five sliders, and pick a
# route through the course. Press **Shift + Enter** to run a cell, or choose *Run ▸ Run All Cells*.

# %%
from hfslab import Explorer, load_patents
from hfslab.views import table

patents = load_patents("exp1")
print(f"{len(patents):,} US patents under {patents.label.nunique()} labels")
table(patents[["id", "label", "title"]].head())

# %% [markdown]
# ## Steer the method
#
# Each level of the tree has its own opinion about which words, or
# [terms](reference/glossary.ipynb#term), are best. A slider sets how much say that level gets, from
# level 1 at the top of the tree (the broad *sections*) to level 5 at the bottom (the narrow
# *subgroups*). Watch two figures:
#
# - [Coverage](reference/glossary.ipynb#coverage): the share of patents that contain at least one chosen term. The rest are invisible
#   to the *classifier*, the program that does the filing. A patent with several labels counts once
#   for each.
# - [Accuracy](reference/glossary.ipynb#accuracy): among the patents that it can see, the share that it files correctly.
#
# Run the cell. The first time, it takes a few seconds to read the patents. Then **drag *1 section*
# to the right, and *5 subgroup* to the left.** Can you raise both figures at once?
#
# *Traditional*, the grey dot, is what you get by ignoring the upper levels. The other two figures,
# the stars and the words *paper protocol* can wait for lesson 07.

# %% name="explorer"
Explorer(patents, controls=["weights"])

# %% [markdown]
# ## What you just saw
#
# The next cell makes one such move in ten steps, handing the weight from the bottom of the tree to
# the top. You need not follow the code yet.

# %%
import pandas as pd

from hfslab import HierarchicalSelector
from hfslab.evaluation import Study
from hfslab.views import figure, show

study = Study(patents, protocol="paper")
steps = []
for top in range(11):
    selector = HierarchicalSelector(strategy="proportional", weights={5: 10 - top, 1: top})
    steps.append(study.evaluate(selector).metrics())
trail = 100 * pd.DataFrame(steps)

assert trail.coverage[10] > trail.coverage[0] + 5 and trail.accuracy[10] < trail.accuracy[0] - 5

# %% name="trade-off" tags=["hide-input"]
ax = figure(
    "Weight on the top of the tree buys coverage and costs accuracy",
    x="coverage (%), paper protocol",
    y="accuracy (%)",
)
ax.plot(trail.coverage, trail.accuracy, marker="o")
ax.annotate("all on level 5", (trail.coverage[0], trail.accuracy[0]), (10, 3), textcoords="offset points")
ax.annotate(
    "all on level 1",
    (trail.coverage[10], trail.accuracy[10]),
    (-10, -10),
    textcoords="offset points",
    ha="right",
)
show(ax, alt="A line falls from high accuracy at low coverage to lower accuracy at about twice the coverage.")

# %% [markdown]
# Something here should bother you.

# %%
print(f"With all weight on level 5: accuracy {trail.accuracy[0]:.0f}%, coverage {trail.coverage[0]:.0f}%")

# %% [markdown]
# Can a method be that accurate while it sees so few patents? Keep the question. Lessons 01 to 08 give
# you the tools to answer it, and lesson 09 does.
#
# ## Three routes
#
# You need basic Python, and a little NumPy and pandas. Each lesson runs on its own and takes 20 to 45
# minutes. The numbers are only names: follow the route that fits your time.
#
# ### Feature selection, in six weeks
#
# The whole course. It starts from the standard toolbox, and uses the paper as its running case. A
# *primer* gives one piece of background in 15 minutes, and you may skip it if you know the subject. In a
# *project*, which takes about three hours, you build the week's method yourself, step by checked step.
#
# | Week | Lessons, in order | Then build |
# |:--|:--|:--|
# | 1. Labels, terms and classifiers | [01](01_ipc_hierarchies.ipynb), [02](02_from_patents_to_terms.ipynb), the primers on [linear classifiers](primers/linear_classifiers.ipynb) and [cross-validation](primers/cross_validation.ipynb), [07](07_evaluation.ipynb) | [From text to class counts](projects/1_class_counts.ipynb) |
# | 2. The standard toolbox | The primer on [entropy](primers/entropy.ipynb), [20](20_textbook_scores.ipynb), [21](21_let_the_model_choose.ipynb) | |
# | 3. The paper's method | [03](03_hp_entropy.ipynb), [04](04_proportional_strategy.ipynb), [05](05_weighted_summed_strategy.ipynb), [06](06_tficf.ipynb), [08](08_the_experiment.ipynb) | [The paper's method](projects/2_the_papers_method.ipynb) |
# | 4. An honest test | [09](09_does_it_generalise.ipynb), [10](10_better_selectors.ipynb), [11](11_open_questions.ipynb) | [An honest test](projects/3_an_honest_test.ipynb) |
# | 5. Better features | [22](22_beyond_single_words.ipynb), [23](23_do_we_still_need_terms.ipynb), [12](12_another_hierarchy.ipynb) | [A better selector](projects/4_a_better_selector.ipynb) |
# | 6. Classifying with the tree | [24](24_let_the_tree_decide.ipynb), [25](25_file_any_patent.ipynb), [18](18_what_should_i_use.ipynb) | [An original system](projects/5_an_original_system.ipynb) |
#
# ### The paper, in two weeks
#
# Build the method in lessons 01 to 06, and put it to the test in 07 to 11. Take each primer when a
# lesson points you to it.
#
# ### An afternoon for a patent analyst
#
# Read what a label says in [01](01_ipc_hierarchies.ipynb), find the terms of your own search in
# [13](13_your_own_patents.ipynb), draw a map in [17](17_viewpoint_maps.ipynb), and file a new abstract in
# [25](25_file_any_patent.ipynb). You can skip the exercises.
#
# ## Every lesson
#
# | Part | Lesson | The question |
# |:--|:--|:--|
# | **The method** | [01 IPC hierarchies](01_ipc_hierarchies.ipynb) | What does a patent's label say? |
# | | [02 From patents to terms](02_from_patents_to_terms.ipynb) | How does a text become numbers? |
# | | [03 hp-entropy](03_hp_entropy.ipynb) | What makes a term good? |
# | | [04 The proportional strategy](04_proportional_strategy.ipynb) | What if each level picks its own terms? |
# | | [05 The weighted-summed strategy](05_weighted_summed_strategy.ipynb) | What if the levels must agree? |
# | | [06 TFICF](06_tficf.ipynb) | How much should a chosen term weigh? |
# | | [07 Evaluation](07_evaluation.ipynb) | How do we know that it worked? |
# | | [08 The experiment](08_the_experiment.ipynb) | Do the paper's claims hold on our patents? |
# | **Past the paper** | [09 Does it generalise?](09_does_it_generalise.ipynb) | What happens on unseen patents? |
# | | [10 Better selectors](10_better_selectors.ipynb) | What works better? |
# | | [11 The paper's open questions](11_open_questions.ipynb) | What did the authors leave to us? |
# | | [12 Another hierarchy](12_another_hierarchy.ipynb) | Does it work on diseases? |
# | | [13 Your own patents](13_your_own_patents.ipynb) | Does it work on your search? |
# | **Neighbours** | [14 Spread within a class](14_class_spread.ipynb) | Is an uneven term a good one? |
# | | [15 The cloud classifier](15_cloud_classifier.ipynb) | Can three numbers describe a class? |
# | | [16 Compression as features](16_compression_features.ipynb) | Can we do without terms? |
# | | [17 Maps from several viewpoints](17_viewpoint_maps.ipynb) | Do titles and abstracts tell one story? |
# | **In practice** | [18 What should I use?](18_what_should_i_use.ipynb) | Which method wins a fair race? |
# | | [19 Scaling up](19_scaling_up.ipynb) | What about 100,000 patents? |
# | **The standard toolbox** | [20 Textbook scores](20_textbook_scores.ipynb) | What can one 2×2 table say about a term? |
# | | [21 Let the model choose](21_let_the_model_choose.ipynb) | Can the classifier pick its own terms? |
# | | [22 Beyond single words](22_beyond_single_words.ipynb) | Must a feature be one word? |
# | | [23 Do we still need terms?](23_do_we_still_need_terms.ipynb) | What does a pretrained model add? |
# | **Filing** | [24 Let the tree decide](24_let_the_tree_decide.ipynb) | How can the tree help the classifier? |
# | | [25 File any patent](25_file_any_patent.ipynb) | Where does this abstract belong, and why? |
#
# The [glossary](reference/glossary.ipynb) and the [formulas](reference/formulas.ipynb) are there for looking things up.
#
# ## How the exercises work
#
# From lesson 01 on, you fill in a blank and run the `check` cell under it. It tells you at once
# whether you are right, and it knows the usual slips. When you are stuck, `hint("1.2")` gives one
# hint at a time, and `solution("1.2")` shows an answer. Where the lesson goes on to use your function, it
# lends you ours until yours is right, and says so. So you are never stuck for good.
#
# Take the exercises in the order that you meet them. A number is only a name, and some are skipped.
