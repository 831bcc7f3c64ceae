"""An evaluation as one HTML page."""

from collections.abc import Iterator
from html import escape

from gestrel.analysis import summary
from gestrel.analysis.page import figures, note, page, table
from gestrel.analysis.results import Evaluation
from gestrel.analysis.scoring import Score
from gestrel.core.span import OTHER

STYLE = """
.matrix { margin: auto; font-size: 13px; }
.matrix th { font-weight: 400; white-space: nowrap; }
.matrix th[scope=row] { padding-right: 10px; text-align: right; }
.matrix th[scope=col] { vertical-align: bottom; padding-bottom: 8px; }
.matrix th[scope=col] span { writing-mode: vertical-rl; rotate: 180deg; }
.matrix td { min-width: 29px; height: 29px; text-align: center; border: 1px solid var(--line); }
.matrix td[class] { background: color-mix(in srgb, var(--tone) var(--share), transparent); }
.right { --tone: var(--good); } .wrong { --tone: var(--bad); } .missed { --tone: var(--faint); }
.lanes { display: grid; grid-template-columns: fit-content(35%) 1fr; gap: 6px 16px;
  font-size: 13px; align-items: center; overflow-wrap: anywhere; }
.lane { position: relative; height: 40px; background: var(--paper); border-radius: 4px; }
.lane i { position: absolute; top: 2px; height: 17px; min-width: 2px; padding-left: 3px;
  overflow: hidden; white-space: nowrap; font: 11px/17px system-ui, sans-serif; border-radius: 3px;
  background: color-mix(in srgb, var(--tone) 40%, transparent); }
.lane i.event { top: 21px; }
"""
FAINTEST, STRONGEST = 18, 65
"""Per cent of a cell's colour: one clip in a hundred still shows, and the number stays legible."""


def report(evaluation: Evaluation) -> str:
    """The page's HTML."""
    sections = [*_clips(evaluation), *_streams(evaluation)]
    subtitle = " ".join([f"Method: {evaluation.method}.", *evaluation.notes])
    return page("Gestrel evaluation", "\n".join(sections), subtitle=subtitle, style=STYLE)


def _clips(evaluation: Evaluation) -> Iterator[str]:
    if not evaluation.trials:
        return
    yield "<h2>Clips</h2>"
    yield figures(summary.clip_figures(evaluation))
    yield "<h3>Confusion matrix</h3>"
    yield note("Each row is what was performed, and each column the best match.")
    yield _matrix(evaluation)
    yield "<h3>Failing clips</h3>"
    rows = summary.failing_clips(evaluation)
    yield table(("Clip", "Performed", "Result", "Confidence"), rows) if rows else note("None.")


def _matrix(evaluation: Evaluation) -> str:
    answers = evaluation.answers
    heads = (f'<th scope="col"><span>{escape(a or summary.NO_ANSWER)}</span></th>' for a in answers)
    rows = [f"<tr><th></th>{''.join(heads)}</tr>"]
    for label, counts in evaluation.confusion.items():
        right = None if label == OTHER else label
        cells = (_cell(counts[a], counts.total(), right=a == right) for a in answers)
        rows.append(f'<tr><th scope="row">{escape(label)}</th>{"".join(cells)}</tr>')
    body = "\n".join(rows)
    return f'<div class="card"><table class="matrix">{body}</table></div>'


def _cell(count: int, total: int, *, right: bool) -> str:
    if not count:
        return "<td></td>"
    share = FAINTEST + (STRONGEST - FAINTEST) * count / total
    return f'<td class="{"right" if right else "wrong"}" style="--share:{share:.0f}%">{count}</td>'


def _streams(evaluation: Evaluation) -> Iterator[str]:
    if not evaluation.scores:
        return
    yield "<h2>Long recordings</h2>"
    yield figures(summary.stream_figures(evaluation.score))
    yield "<h3>Timelines</h3>"
    yield note("The truth is above and the events below. Grey was missed, and red is false.")
    lanes = (f"<span>{escape(name)}</span>{_lane(s)}" for name, s in evaluation.scores.items())
    yield f'<div class="card lanes">{"".join(lanes)}</div>'
    yield "<h3>Mistakes</h3>"
    rows = summary.stream_mistakes(evaluation)
    yield table(("Recording", "Time", "Gesture", "Result"), rows) if rows else note("None.")


def _lane(score: Score) -> str:
    bars = [(span.start, span.end, span.label, "right") for _, span in score.hits]
    bars += [(span.start, span.end, span.label, "missed") for span in score.missed]
    bars += [(event.start, event.end, event.label, "event right") for event, _ in score.hits]
    bars += [(event.start, event.end, event.label, "event wrong") for event in score.false]
    length = max([score.duration, *(end for _, end, _, _ in bars)]) or 1
    marks = (
        f'<i class="{kind}" style="left:{start / length:.2%};width:{(end - start) / length:.2%}" '
        f'title="{escape(label)}, {start:.1f} to {end:.1f} s">{escape(label)}</i>'
        for start, end, label, kind in bars
    )
    return f'<div class="lane">{"".join(marks)}</div>'
