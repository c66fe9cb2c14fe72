"""The course's colours, which stay apart under the common kinds of colour blindness."""

#: Okabe and Ito's palette, and a grey.
COLOURS = {
    "blue": "#0072B2",
    "red": "#D55E00",
    "green": "#009E73",
    "orange": "#E69F00",
    "pink": "#CC79A7",
    "sky": "#56B4E9",
    "grey": "#808080",
}
STRATEGY_COLOURS = {
    "traditional": COLOURS["grey"],
    "proportional": COLOURS["blue"],
    "weighted": COLOURS["red"],
}
SELECTOR_COLOURS = {
    "greedy": COLOURS["green"],
    "chi-square": COLOURS["orange"],
    "posterior entropy": COLOURS["sky"],
    "hp-entropy": COLOURS["red"],  # as the weighted-summed strategy, which it is run with
    "hp-entropy, min_df 5": COLOURS["pink"],
    "document frequency": "#8C6D31",
    "random terms": COLOURS["grey"],
    "all terms": "#000000",
    "FS(t)": "#332288",
    "FS(t) without within": "#9F93D9",
    "FS(t), second reading": "#882255",
}
#: Steps along viridis: the deeper the level, the darker.
LEVEL_COLOURS = {1: "#E3C800", 2: "#6CCD5A", 3: "#1F9E89", 4: "#3B6C9E", 5: "#6A2C91"}


def colour_of(setting: str) -> str:
    """The colour of the strategy behind a setting of Table 2, such as "P-1"."""
    return next(c for name, c in STRATEGY_COLOURS.items() if name[0] == setting[0].lower())
