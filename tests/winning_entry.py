"""An entry that earns points in the bake-off. It stands in the cell of P5.7, below the steps.

Two unlike models each give a probability for every subgroup, and the best bet is made on their
mean. One of them reads the first words, which are the title, three times.
"""

# ruff: noqa: F821
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

from hfslab import TreeClassifier


def title_thrice(text):
    words = text.split()
    return words + 2 * words[:8]


class Opinions(TransformerMixin, BaseEstimator):
    def fit(self, texts, y):
        weigher = TfidfVectorizer(analyzer=title_thrice, sublinear_tf=True)
        tree = make_pipeline(weigher, TreeClassifier(random_state=0))
        self.models_ = [tree.fit(texts, y), on_likeness(clone(logistic)).fit(texts, y)]
        return self

    def transform(self, texts):
        return np.mean([model.predict_proba(texts) for model in self.models_], axis=0)


class AsGiven(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X):
        return X


def make_entry():
    return make_pipeline(Opinions(), BestBet(AsGiven()))
