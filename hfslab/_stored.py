"""The names that stored pickles and terms contain, and where each of those things is today.

Python finds a pickled class by importing its module, and nbgrader does the same for a term's
settings. Nothing else uses these names. `import hfslab` makes them importable.
"""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pkgutil import resolve_name

TODAY = {
    # In pickled selectors and vectorizers.
    "hfslab.corpus.vectorizer.TermVectorizer": "hfslab.text.vectorizer.TermVectorizer",
    "hfslab.corpus.terms.tag": "hfslab.text.terms.tag",
    "hfslab.corpus.terms.lemmatize": "hfslab.text.terms.lemmatize",
    "hfslab.hierarchy.labels.flat": "hfslab.hierarchy.paths.flat",
    "hfslab.selection.strategies.Choice": "hfslab.selection.strategies.ChosenTerms",
    # In pickled Filers.
    "hfslab.classification.filer.Filer": "hfslab.filing.filer.Filer",
    "hfslab.classification.scope.Scope": "hfslab.filing.scope.Scope",
    "hfslab.classification.words.Words": "hfslab.filing.words.Words",
    "hfslab.classification.words.terms_of": "hfslab.filing.words.terms_of",
    # In a term's nbgrader_config.py.
    "hfslab.course.autograde.Mark": "hfslab.teach.marking.autograde.RunMarker",
    "hfslab.grading.autograde.restore_name": "hfslab.teach.marking.autograde.restore_name",
}
_MODULES_THAT_ARE_GONE = (
    "hfslab.corpus.vectorizer",
    "hfslab.corpus.terms",
    "hfslab.classification.filer",
    "hfslab.classification.scope",
    "hfslab.classification.words",
    "hfslab.course",
    "hfslab.course.autograde",
    "hfslab.grading",
    "hfslab.grading.autograde",
)


def stored_names_of(module: str) -> Callable[[str], object]:
    """A module's ``__getattr__``, which Python asks for any name that the module lacks."""

    def find(name: str) -> object:
        if f"{module}.{name}" not in TODAY:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return resolve_name(TODAY[f"{module}.{name}"])

    return find


def make_importable() -> None:
    """Give each module that is gone a stand-in, which imports nothing until it is asked."""
    for name in _MODULES_THAT_ARE_GONE:
        stand_in = module_from_spec(ModuleSpec(name, loader=None))
        vars(stand_in)["__getattr__"] = stored_names_of(name)
        sys.modules[name] = stand_in
