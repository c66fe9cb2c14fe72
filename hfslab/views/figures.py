"""Saved figures: one style, a title that states the finding, and alt text."""

import base64
import io
import textwrap
from collections.abc import Sequence
from typing import Any

from IPython.display import display
from markupsafe import Markup

from hfslab.views.colours import COLOURS

_WIDTH = 7.5


def panels(
    title: str, names: Sequence[str], *, x: str = "", y: str = "", height: float = 3.6, **kw: Any
) -> list[Any]:
    """A row of Matplotlib axes, one for each name. `kw` goes to ``Figure.subplots``."""
    import seaborn as sns  # a second that the widgets need not wait for
    from matplotlib import rcParams
    from matplotlib.figure import Figure

    sns.set_theme(style="whitegrid", palette=list(COLOURS.values()), font="DejaVu Sans")
    sns.set_context("paper", font_scale=1.1, rc={"lines.linewidth": 1.8})
    rcParams["axes.ymargin"] = 0.09  # room for a label above the tallest bar
    # Made outside pyplot, so that the notebook does not also draw it a second time.
    canvas = Figure(figsize=(_WIDTH, height), layout="constrained")
    canvas.suptitle(textwrap.fill(title, 84), fontsize=10.5, fontweight="bold")
    axes = list(canvas.subplots(1, len(names), squeeze=False, **kw)[0])
    for ax, name in zip(axes, names, strict=True):
        ax.set(title=name, xlabel=x, ylabel=y if ax is axes[0] else " ")
    return axes


def figure(title: str, *, x: str = "", y: str = "", height: float = 3.6) -> Any:
    """Matplotlib axes under a title. Draw on them, then call `show`."""
    return panels(title, [""], x=x, y=y or " ", height=height)[0]


def show(ax: Any, alt: str) -> None:
    """Display the figure that `ax` is part of. `alt` describes it for a screen reader."""
    buffer = io.BytesIO()
    ax.figure.savefig(buffer, format="png", dpi=130, metadata={"Software": None})
    png, width = base64.b64encode(buffer.getvalue()).decode(), int(_WIDTH * 96)
    # JupyterLab ignores an image's alt metadata, which the other viewers use, but it prefers HTML.
    html = Markup('<img src="data:image/png;base64,{}" alt="{}" width="{}">').format(
        png, alt, width
    )
    bundle = {"image/png": png, "text/html": str(html), "text/plain": alt}
    display(bundle, metadata={"image/png": {"alt": alt, "width": width}}, raw=True)
