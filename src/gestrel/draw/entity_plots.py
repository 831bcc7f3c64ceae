"""Plots of Hu's description of a movement: change sequences, entity blocks and their histogram."""

from collections.abc import Iterator, Sequence

import numpy as np

from gestrel.analysis.description import Ruler
from gestrel.draw.svg import element, line, picture, points, text, time_axis
from gestrel.motion.changes import ChangeSequences, Hand, Property
from gestrel.motion.entities import SalienceEntity, Trend
from gestrel.motion.histogram import MEASURES

WIDTH, MARGIN, GUTTER, HEADER = 960, 130, 28, 30
"""Pixels: of a plot, for the names of its rows, between the two hands, and above the rows."""
PANEL = (WIDTH - MARGIN - 2 * GUTTER) / len(Hand)
LETTER = 6.5
"""Pixels that a letter takes, near enough."""
LEAST_RATES = np.array([2.0, 2.0, 2.0, 1.0, 200.0])
"""Each property's unit a second that a row shows at least, so that noise is not blown up."""
LEAST_VOLUMES = np.array([1.0, 1.0, 1.0, 1.0, 180.0])
"""The same for a full bar of the histogram."""

_WAYS = {
    Property.X: ("right", "left"),
    Property.Y: ("up", "down"),
    Property.Z: ("forward", "back"),
    Property.SIZE: ("larger", "smaller"),
    Property.ORIENTATION: ("facing", "away"),
}


def sequence_plot(sequences: ChangeSequences, ruler: Ruler) -> str:
    """How fast each property of each hand changes. Both hands share a row's scale."""
    row, times = 64, sequences.times
    marks = list(_frame(sequences.properties, row))
    for place, quantity in enumerate(sequences.properties):
        rates, middle = sequences.rates[:, quantity], HEADER + (place + 0.5) * row
        scale = (row / 2 - 4) / max(np.abs(rates).max(), LEAST_RATES[quantity])
        for hand in Hand:
            xs = _along(hand, times, np.r_[times[0], (times[1:] + times[:-1]) / 2, times[-1]])
            for sign, trend in ((1, Trend.INCREASE), (-1, Trend.DECREASE)):
                heights = sign * scale * np.pad(np.maximum(sign * rates[hand], 0), 1)
                outline = points(xs, middle - heights)
                marks.append(element("polygon", points=outline, class_=_style(trend)))
            marks.append(line(xs[0], middle, xs[-1], middle, "rule"))
            peak = _amount(float(np.abs(rates[hand]).max()), quantity, ruler)
            marks.append(text(f"peak {peak}/s", xs[-1], middle - row / 2 + 10, "faint end"))
    return _timed(marks, sequences, row, "Change sequences")


def block_plot(sequences: ChangeSequences, entities: Sequence[SalienceEntity], ruler: Ruler) -> str:
    """Each entity as a block that lasts as long as it does."""
    row = 40
    marks = list(_frame(sequences.properties, row))
    for entity in entities:
        left, right = _along(entity.hand, sequences.times, np.array([entity.start, entity.end]))
        middle = HEADER + (sequences.properties.index(entity.property) + 0.5) * row
        tip, labels = f"{entity}, {entity.start:.2f} to {entity.end:.2f} s", []
        if entity.trend is not Trend.STEADY:
            way = _WAYS[entity.property][entity.trend]
            amount = _amount(abs(entity.amount), entity.property, ruler)
            tip, labels = f"{tip}: {way} {amount}", [f"{way} {amount}", amount, str(entity)]
        box = {"x": left, "y": middle - 13, "width": max(right - left - 1, 0.5), "height": 26}
        marks.append(element("rect", tip=tip, rx=4, class_=_style(entity.trend), **box))
        if fitting := [label for label in labels if LETTER * len(label) < right - left - 4]:
            marks.append(text(fitting[0], (left + right) / 2, middle, "on middle"))
    return _timed(marks, sequences, row, "Salience entities")


def histogram_plot(histogram: np.ndarray, properties: Sequence[Property], ruler: Ruler) -> str:
    """Each type's volume, duration and sparseness, from `entity_histogram`."""
    row, bar, cell = 52, 14, PANEL / len(MEASURES)
    marks, bottom = list(_frame(properties, row)), HEADER + len(properties) * row
    for hand, measure in np.ndindex(len(Hand), len(MEASURES)):
        left = _left(hand) + measure * cell
        marks += [line(left, HEADER, left, bottom, "rule")]
        marks += [text(MEASURES[measure], left, bottom + 14, "faint")]
        for (place, trend), value in np.ndenumerate(histogram[hand, list(properties), :, measure]):
            quantity, full, words = properties[place], 1.0, f"{value:.0%}"
            if MEASURES[measure] == "volume":
                full = max(histogram[:, quantity, :, measure].max(), LEAST_VOLUMES[quantity])
                words = _amount(value, quantity, ruler)
            if value > 0:
                top, length = HEADER + place * row + 5 + trend * bar, (cell - 58) * value / full
                box = {"x": left, "y": top, "width": length, "height": bar - 2}
                marks.append(element("rect", rx=2, class_=_style(Trend(trend)), **box))
                marks.append(text(words, left + length + 4, top + bar / 2 - 1, "faint"))
    return picture(WIDTH, bottom + 26, marks, label="Histogram of salience entities")


def _frame(properties: Sequence[Property], row: float) -> Iterator[str]:
    """The names of the hands and of the rows."""
    for hand in Hand:
        yield text(f"{hand.name.capitalize()} hand", _left(hand), HEADER / 2, "strong")
    for place, quantity in enumerate(properties):
        middle, (more, less) = HEADER + (place + 0.5) * row, _WAYS[quantity]
        yield line(0, middle - row / 2, WIDTH, middle - row / 2, "hairline")
        yield text(quantity.name.capitalize(), 0, middle - 8, "strong")
        ways = [
            element("tspan", more, class_="increase"),
            element("tspan", less, class_="decrease"),
        ]
        yield element("text", " / ".join(ways), x=0, y=middle + 8, class_="faint")


def _timed(marks: list[str], sequences: ChangeSequences, row: float, label: str) -> str:
    bottom, (start, end) = HEADER + len(sequences.properties) * row, sequences.times[[0, -1]]
    axes = [time_axis(start, end, _left(hand), _left(hand) + PANEL, bottom) for hand in Hand]
    return picture(WIDTH, bottom + 26, [*marks, *axes[0], *axes[1]], label=label)


def _left(hand: int) -> float:
    return MARGIN + hand * (PANEL + GUTTER)


def _along(hand: Hand, clock: np.ndarray, times: np.ndarray) -> np.ndarray:
    return np.interp(times, clock[[0, -1]], (_left(hand), _left(hand) + PANEL))


def _amount(value: float, quantity: Property, ruler: Ruler) -> str:
    if quantity is Property.ORIENTATION:
        return f"{value:.0f}°"
    return ruler(value).replace("shoulder widths", "sw")


def _style(trend: Trend) -> str:
    return trend.name.lower()
