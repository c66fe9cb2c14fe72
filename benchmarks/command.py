"""How soon the command answers."""

import tempfile
from statistics import median

from benchmarks.measure import children_megabytes, in_new_python, medians, seconds


def start() -> None:
    ours, libraries = medians(
        lambda: in_new_python("from hfslab.cli import main; main(['--help'])"),
        lambda: in_new_python("import sklearn, pandas"),
        repeats=9,
    )
    print(f"hfslab --help: {ours:.2f} s, {ours / libraries:.2f}x of `import sklearn, pandas`")


def answers() -> None:
    """The first answer of `hfslab classify`, which trains the built-in model, and a later one."""
    vectorize = """
import time
from sklearn.feature_extraction.text import TfidfVectorizer
from hfslab.corpus import load_patents, texts_of
texts, start = texts_of(load_patents("all")).tolist(), time.perf_counter()
TfidfVectorizer(ngram_range=(1, 2), stop_words="english", min_df=3).fit_transform(texts)
print(time.perf_counter() - start)
"""
    with tempfile.TemporaryDirectory() as cache:
        classify = f"""
import os
from hfslab.cli import main
os.environ["HFSLAB_CACHE"] = {cache!r}
main(["classify", "Dissolving stent. A tubular scaffold expands inside a blood vessel."])
"""
        before = float(in_new_python(vectorize))
        with children_megabytes() as megabytes:
            first = seconds(lambda: in_new_python(classify))
        theirs = median([before, float(in_new_python(vectorize))])
        later, libraries = medians(
            lambda: in_new_python(classify),
            lambda: in_new_python("import sklearn, pandas"),
            repeats=7,
        )
    print(
        f"first: {first:.0f} s, {first / theirs:.2f}x of TfidfVectorizer, {max(megabytes):.0f} MB"
    )
    print(f"later: {later:.2f} s, {later / libraries:.2f}x of `import sklearn, pandas`")


BENCHMARKS = [start, answers]
