"""The shell of Gestrel's HTML reports: one file that loads nothing, light or dark."""

import os
from collections.abc import Iterable, Mapping, Sequence
from html import escape

from gestrel.core.files import replacing

STYLE = """
:root { color-scheme: light dark; --paper: #fafaf7; --card: #fff; --ink: #1d232a; --faint: #66707b;
  --line: #e1e3e0; --good: #12805c; --bad: #c8402f; --accent: #2563c9; }
@media (prefers-color-scheme: dark) { :root { --paper: #14181c; --card: #1c2127; --ink: #e7eaed;
  --faint: #97a1ab; --line: #2f363e; --good: #35b58a; --bad: #ee7363; --accent: #6ea2f5; } }
* { box-sizing: border-box; }
body { margin: 0; background: var(--paper); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums; }
main { max-width: 1040px; margin: auto; padding: 40px 20px 64px; }
h1 { margin: 0; font-size: 28px; letter-spacing: -.02em; overflow-wrap: anywhere; }
h2 { margin: 44px 0 12px; font-size: 20px; }
h3 { margin: 28px 0 8px; font-size: 15px; }
p { margin: 6px 0 12px; }
.note { color: var(--faint); overflow-wrap: anywhere; }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px;
  padding: 12px 16px; overflow-x: auto; }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); gap: 12px; }
.figures b { display: block; font-size: 26px; font-weight: 650; letter-spacing: -.02em; }
.figures span { color: var(--faint); }
table { border-collapse: collapse; }
.rows { width: 100%; }
.rows th { color: var(--faint); font-weight: 500; text-align: left; }
.rows th, .rows td { padding: 6px 16px 6px 0; }
.rows td { border-top: 1px solid var(--line); overflow-wrap: break-word; }
img, svg { max-width: 100%; }
"""


def page(title: str, body: str, *, subtitle: str = "", style: str = "") -> str:
    """A whole document. `title` and `subtitle` are text; `body` is HTML and `style` more CSS."""
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{STYLE}{style}</style>
</head>
<body><main>
<h1>{escape(title)}</h1>
{note(subtitle)}
{body}
</main></body>
</html>
"""


def note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>'


def figures(values: Mapping[str, str]) -> str:
    """A row of large numbers, by their captions. Both are text."""
    cards = (
        f'<div class="card"><b>{escape(value)}</b><span>{escape(caption)}</span></div>'
        for caption, value in values.items()
    )
    return f'<div class="figures">{"".join(cards)}</div>'


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of text."""
    head = "".join(f"<th>{escape(text)}</th>" for text in heads)
    body = "\n".join(f"<tr>{''.join(f'<td>{escape(c)}</td>' for c in row)}</tr>" for row in rows)
    return f'<div class="card"><table class="rows"><tr>{head}</tr>\n{body}</table></div>'


def write_page(path: str | os.PathLike[str], html: str) -> None:
    with replacing(path) as draft:
        draft.write_text(html, encoding="utf-8", errors="replace")  # file names may not be Unicode
