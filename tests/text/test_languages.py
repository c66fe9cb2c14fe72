"""One tokeniser under the three recipes, and English rules for English alone."""

import unicodedata

import pandas as pd
import pytest
from sklearn.base import clone

from hfslab import TermVectorizer, tidy_patents
from hfslab.filing import WordVectorizer
from hfslab.text.languages import language_of

GERMAN = ["Die Frau kauft Reis für das Jahr.", "Der Mann spielt mit den Kindern."]
each_recipe = pytest.mark.parametrize(
    "vectorizer", [TermVectorizer(), TermVectorizer(recipe="technical"), WordVectorizer()], ids=repr
)


def terms(vectorizer, texts):
    return set(clone(vectorizer).fit(texts).get_feature_names_out())


@each_recipe
@pytest.mark.parametrize(
    "texts, kept, dropped",
    [
        (GERMAN, "frau reis jahr kind kaufen", "die der mit real rei"),
        (["किसान बाज़ार में टमाटर बेचता है"], "किसान टमाटर", "टम टर में"),
        (["农民在市场卖西红柿"], "农民 西红 红柿 卖", "农民在市场卖西红柿"),
        (["ชาวนาขายข้าวที่ตลาด"], "ข้ ข้า", "ชาวนาขายข้าวที่ตลาด"),
        (["농부가 시장에서 쌀 그리고 빵 을 팝니다"], "쌀 빵", "그리고"),
        (["El trabajo y el empleo tienen un valor."], "trabajo empleo valor", "el un"),
        (["私はﾊﾞﾅﾅとＰＣを買いました"], "バナ pc", "ｐｃ"),
        (["The farmers sell 西红柿 at the market."], "farmer 西红", "the 西红柿"),
    ],
)
def test_words_stay_whole_and_follow_their_own_languages_rules(vectorizer, texts, kept, dropped):
    found = terms(vectorizer, texts)
    assert set(kept.split()) <= found and found.isdisjoint(dropped.split())


@each_recipe
def test_an_accent_may_be_stored_either_way(vectorizer):
    texts = ["Le café est très réputé à Orléans."]
    assert terms(vectorizer, texts) == terms(vectorizer, [unicodedata.normalize("NFD", texts[0])])


@each_recipe
def test_a_language_that_is_named_overrules_the_texts(vectorizer):
    assert "mit" in terms(clone(vectorizer).set_params(language="en"), ["Mit Reis"] + GERMAN)
    assert "mit" not in terms(clone(vectorizer).set_params(language="de"), ["mit Kind"])
    with pytest.raises(ValueError, match="language is 'German'.*'de'"):
        terms(clone(vectorizer).set_params(language="German"), GERMAN)


def test_the_language_is_that_of_fitting_whatever_comes_later():
    vectorizer = TermVectorizer().fit(GERMAN)
    assert vectorizer.language_ == "de" and vectorizer.transform(["Frauen"]).sum() == 1
    with pytest.raises(ValueError, match="only English is tagged"):
        TermVectorizer(tags=["NN"]).fit(GERMAN)


@pytest.mark.parametrize("text", ["", "12 3.5", "Lamp", "Anodes corrode.", "Vibrio cholerae"])
def test_a_text_that_shows_no_language_is_english(text):
    assert language_of([text]) == "en"


def test_texts_that_differ_in_a_vowel_sign_are_no_duplicates():
    table = pd.DataFrame({"text": ["काम", "कम"], "label": ["a", "b"]})
    assert len(tidy_patents(table, drop_duplicates=True)[0]) == 2
