"""An explanation as one HTML file that loads nothing."""

from collections.abc import Iterator
from html import escape
from pathlib import PurePath

from gestrel.analysis.description import Ruler, is_hand_seen
from gestrel.analysis.explanation import THRESHOLD, Explanation, Judgement, confidence_text
from gestrel.analysis.page import note, page
from gestrel.analysis.spelling import Spelling
from gestrel.core.track import Track
from gestrel.draw.entity_plots import block_plot, histogram_plot, sequence_plot
from gestrel.draw.primitive_plots import alignment_plot, primitive_gallery
from gestrel.motion.activity import moving_part
from gestrel.motion.changes import Property, change_sequences
from gestrel.motion.entities import salience_entities
from gestrel.motion.histogram import entity_histogram

STYLE = """
svg { display: block; font-size: 12px; }
.plot svg { min-width: 720px; }
text { fill: var(--ink); dominant-baseline: central; }
.faint { fill: var(--faint); font-size: 11px; } .strong { font-weight: 600; font-size: 13px; }
.on { fill: var(--card); font-size: 11px; font-weight: 600; pointer-events: none; }
.middle { text-anchor: middle; } .end { text-anchor: end; }
.rule { stroke: var(--faint); stroke-width: .6; } .hairline { stroke: var(--line); }
.increase { fill: var(--accent); } .decrease { fill: #d2691e; } .steady { fill: var(--line); }
.words { margin-top: 20px; font-size: 17px; } .words p { margin: 6px 0; overflow-wrap: anywhere; }
.verdict { border-left: 4px solid var(--tone); overflow-wrap: anywhere; }
.accepted { --tone: var(--good); } .rejected { --tone: var(--bad); }
.matches { display: grid; grid-template-columns: fit-content(40%) 1fr auto; gap: 6px 14px;
  align-items: center; margin: 12px 0; }
.meter { position: relative; height: 10px; border-radius: 5px; background: var(--line); }
.meter i { display: block; height: 100%; border-radius: 5px; background: var(--faint); }
.meter:first-of-type i { background: var(--tone); }
.meter::after { content: ""; position: absolute; inset: -4px auto -4px var(--threshold);
  border-left: 2px solid var(--ink); }
.strings { display: flex; flex-wrap: wrap; gap: 16px 3px; }
.strings div { display: grid; grid-template-rows: 28px 20px 28px; place-items: center; }
.strings .heads { justify-items: start; margin-right: 12px; color: var(--faint); }
.strings b, .gap { width: 28px; height: 28px; line-height: 28px; border-radius: 6px;
  text-align: center; font-size: 13px; }
.strings b { background: hsl(var(--hue) 70% 55% / .35); } .gap { border: 1px dashed var(--line); }
.same span { color: var(--good); }
.exchanged span, .extra span, .missing span { color: var(--bad); }
.outside, .unused { opacity: .4; }
.gallery { display: grid; grid-template-columns: repeat(auto-fill, minmax(116px, 1fr)); gap: 8px; }
figure { margin: 0; background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
figcaption { padding: 2px 8px 8px; font-size: 11px; line-height: 1.3; color: var(--faint); }
.letter { font-size: 15px; font-weight: 700; }
.trunk, .limb { fill: var(--line); stroke: var(--line); stroke-width: 6; stroke-linejoin: round;
  stroke-linecap: round; } .limb { fill: none; }
.cloud { fill: hsl(var(--hue) 70% 55% / .35); stroke: hsl(var(--hue) 60% 45%); }
.bearing { stroke: var(--faint); stroke-dasharray: 2 2; }
.arrow { fill: none; stroke: var(--ink); stroke-width: 1.4; }
"""


def explanation_page(explanation: Explanation) -> str:
    """The words, the model's judgement if there is one, and plots of whatever was measured."""
    track, judgement = explanation.track, explanation.judgement
    sections = [f'<div class="card words">{"".join(map(_line, explanation.description))}</div>']
    if judgement:
        sections += _judgement(judgement)
        if judgement.spelling:
            sections += _spelling(judgement.spelling, str(judgement.nearest.label))
    if track and moving_part(track) and is_hand_seen(track):
        sections += _entities(track)
    subtitle = "Left and right are the performer's. Forward is toward the camera."
    title = PurePath(explanation.source).name
    return page(title, "\n".join(sections), subtitle=subtitle, style=STYLE)


def _line(line: str) -> str:
    who, colon, what = map(escape, line.partition(":"))
    return f"<p><b>{who.capitalize()}{colon}</b>{what}</p>"


def _sentence(text: str) -> str:
    return escape(f"{text[:1].upper()}{text[1:]}.")


def _judgement(judgement: Judgement) -> Iterator[str]:
    tone = "accepted" if judgement.nearest.accepted else "rejected"
    yield "<h2>What the model makes of it</h2>"
    yield f'<div class="card verdict {tone}"><p><b>{_sentence(judgement.reason)}</b></p>'
    yield f'<div class="matches" style="--threshold: {THRESHOLD:.0%}">'
    for match in (judgement.nearest, *judgement.runners_up):
        meter = f'<div class="meter"><i style="width: {match.confidence:.1%}"></i></div>'
        yield f"<span>{escape(str(match.label))}</span>{meter}<span>{confidence_text(match)}</span>"
    yield "</div>"
    yield from (f"<p>{_sentence(line)}</p>" for line in judgement.comparison)
    yield "</div>"


def _spelling(spelling: Spelling, label: str) -> Iterator[str]:
    yield "<h2>The two strings</h2>"
    yield note(f"The clip's primitives over the nearest string of {label}: {spelling.summary}.")
    yield alignment_plot(spelling, label)
    yield "<h2>Primitives</h2>"
    yield note(
        "Each is a typical cloud of motion, on a figure that faces you. The arrow is its heading, "
        "and the dot is the reference point. Faded ones are in neither string."
    )
    yield primitive_gallery(spelling)


def _entities(track: Track) -> Iterator[str]:
    sequences, ruler = change_sequences(track), Ruler.of(track)
    limits = ""
    if Property.Z not in sequences.properties:
        limits = " Colour shows neither Z nor orientation, and lengths are shoulder widths (sw)."
    plots = (
        (
            "Change sequences",
            f"How fast each hand's place in the room and its shape change.{limits}",
            sequence_plot(sequences, ruler),
        ),
        (
            "Salience entities",
            "The same, cut into stretches that increase, decrease or stay steady (grey).",
            block_plot(sequences, salience_entities(track), ruler),
        ),
        (
            "Histogram",
            "For each type of entity: all its change, its share of the time, "
            "and the share that passes between its stretches.",
            histogram_plot(entity_histogram(track), sequences.properties, ruler),
        ),
    )
    for heading, caption, plot in plots:
        yield f'<h2>{heading}</h2>{note(caption)}<div class="card plot">{plot}</div>'
