"""The checks, hints and quiz of the lesson beside this file. Learners get a copy of it."""

from hfslab.exercises import ByHand, Function, Investigation, Question

# Data that the lesson reads, such as ["reviews.csv"]. It is copied beside every edition.
FILES = []


def some_words(rng):
    """The arguments for one trial of the learner's function, as a tuple."""
    return (rng.choice(["cell", "anode", "the", "holds"], rng.integers(3, 9)).tolist(),)


EXERCISES = {
    "variety.1": ByHand(
        expected=0.8,
        mistakes={"That is the number of different words. Divide it by the length.": 4},
        hints=["One word comes twice.", "Divide the different words by all five."],
    ),
    "variety.2": Function(
        reference=lambda words: len(set(words)) / len(words),
        case=some_words,
        mistakes={"Your fraction is upside down.": lambda words: len(words) / len(set(words))},
        hints=["A `set` holds each word once.", "Divide its length by that of the list."],
    ),
    "variety.3": Investigation(hints=["`idxmin` gives the row of the smallest value."]),
}

QUIZ = [
    Question(
        "You write an abstract out twice. What happens to its variety?",
        {  # The right option comes first. Learners see them shuffled.
            "It halves": "There are twice as many words, and no new ones.",
            "Nothing": "The different words stay the same, but the length does not.",
        },
    ),
]
