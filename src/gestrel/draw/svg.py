"""Just enough SVG for plots that sit inside a page and take its colours."""

from collections.abc import Iterable
from html import escape

import numpy as np


def element(name: str, content: str = "", *, tip: str = "", **attributes: object) -> str:
    """`content` is markup, and `tip` the text shown on hover. `class_` gives `class`."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_value(value)}"'
        for key, value in attributes.items()
    )
    title = f"<title>{escape(tip)}</title>" if tip else ""
    return f"<{name}{written}>{title}{content}</{name}>"


def text(words: str, x: float, y: float, style: str = "") -> str:
    """Words whose middle is at height `y`. `style` names CSS classes."""
    return element("text", escape(words), x=x, y=y, class_=style)


def line(x1: float, y1: float, x2: float, y2: float, style: str) -> str:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, class_=style)


def points(xs: Iterable[float], ys: Iterable[float]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))


def picture(width: float, height: float, marks: Iterable[str], *, label: str) -> str:
    """A drawing that scales to its container. `label` is for screen readers."""
    box = f"0 0 {width:g} {height:g}"
    return element("svg", "".join(marks), viewBox=box, role="img", aria_label=label)


def time_axis(start: float, end: float, left: float, right: float, y: float) -> list[str]:
    """Round numbers of seconds along a line that runs from `start` to `end`."""
    step = next((s for s in (0.1, 0.2, 0.5, 1, 2, 5) if end - start <= 8 * s), 10)
    times = np.arange(np.ceil(start / step), np.floor(end / step) + 1) * step
    places = np.interp(times, (start, end), (left, right))
    return [
        line(x, y, x, y + 4, "rule") + text(f"{time:g} s", x, y + 14, "faint middle")
        for time, x in zip(times, places, strict=True)
    ]


def _value(value: object) -> str:
    return f"{value:.1f}" if isinstance(value, float | np.floating) else escape(str(value))
