"""An entry that earns points in the bake-off. It stands in the cell of P5.7, below the steps.

Three unlike models each give a probability for every subgroup, and the best bet is made on their
mean. Two of them read the first words, which are the title, three times.
"""

# ruff: noqa: F821
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from hfslab import TreeClassifier


def title_thrice(text):
    return " ".join(2 * text.split()[:8] + [text])


class Opinions(TransformerMixin, BaseEstimator):
    def fit(self, texts, y):
        words = TfidfVectorizer(preprocessor=title_thrice, sublinear_tf=True)
        pairs = clone(words).set_params(ngram_range=(1, 2), min_df=2)
        self.models_ = [
            on_likeness(clone(logistic)).fit(texts, y),
            make_pipeline(pairs, TreeClassifier(random_state=0)).fit(texts, y),
            make_pipeline(words, MultinomialNB(alpha=0.02)).fit(texts, y),
        ]
        return self

    def transform(self, texts):
        opinions = [model.predict_proba(texts) for model in self.models_]
        return np.average(opinions, axis=0, weights=[2, 1, 1])


class AsGiven(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X):
        return X


def make_entry():
    return make_pipeline(Opinions(), BestBet(AsGiven()))
