"""Finding an installed font that has the glyphs of a text."""

import os
import re
from functools import cache
from pathlib import Path

import platformdirs
import uharfbuzz as hb

SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
OUTLINE_TABLES = frozenset({"glyf", "CFF ", "CFF2"})

_ORNATE = re.compile("bold|italic|oblique|light|thin|black|condensed|mono|serif")
_PLAIN = re.compile("sans|arial|segoe|helvetica|hei|gothic|nirmala")
_PLACEHOLDERS = "lastresort"
"""A font of macOS that claims every character, and draws a box for each."""


def font_for(text: str) -> tuple[hb.Font | None, int]:
    """The plainest font that draws the longest start of `text`, and that start's length."""
    best, longest = None, 0
    for font in _installed(_folders()):
        missing = (n for n, c in enumerate(text) if not font.get_nominal_glyph(ord(c)))
        if (length := next(missing, len(text))) > longest:
            best, longest = font, length
    return best, longest


def _folders() -> tuple[Path, ...]:
    """Where Linux, macOS and Windows keep fonts. Those of another system do not exist."""
    shared = (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    folders = [Path(folder, "fonts") for folder in shared]
    folders += [Path("/System/Library/Fonts"), Path("/Library/Fonts")]
    if windows := os.environ.get("WINDIR"):
        folders.append(Path(windows, "Fonts"))
    return (*folders, platformdirs.user_fonts_path())


@cache
def _installed(folders: tuple[Path, ...]) -> list[hb.Font]:
    """Files are mapped, not read, so hundreds of them cost little."""
    files = [p for folder in folders for p in folder.rglob("*") if p.suffix.lower() in SUFFIXES]
    fonts = []
    for file in sorted(files, key=_plainest_first):
        try:
            face = hb.Face(hb.Blob.from_file_path(file))
        except hb.HarfBuzzError:
            continue
        has_outlines = OUTLINE_TABLES.intersection(face.table_tags) and not face.has_color_paint
        if has_outlines and file.stem.lower() != _PLACEHOLDERS:
            fonts.append(hb.Font(face))
    return fonts


def _plainest_first(file: Path) -> tuple[bool, bool, int, str]:
    name = file.stem.lower()
    return bool(_ORNATE.search(name)), not _PLAIN.search(name), len(name), name
