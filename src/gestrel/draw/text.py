"""A line of text in any script, as a mask.

OpenCV's own font has few scripts. HarfBuzz shapes and draws the others from installed fonts.
"""

import logging
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby, takewhile

import cv2
import numpy as np
import uharfbuzz as hb

from gestrel.draw.fonts import font_for

BASELINE, EM, SPACE = 0.75, 0.68, 0.2
"""In line heights: the baseline from the top, the font's size, and the gap between words."""
BUILT_IN = cv2.FONT_HERSHEY_SIMPLEX

log = logging.getLogger("gestrel")


@lru_cache(maxsize=64)
def text_mask(text: str, height: int) -> np.ndarray:
    """(height, width) uint8, which is 255 where there is ink."""
    gap = np.zeros((height, round(SPACE * height)), np.uint8)
    parts = [gap]
    for backwards, words in groupby(text.split(" "), _is_right_to_left):
        pieces = [piece for word in words for piece in (*_pieces(word, height), gap)]
        parts += [*pieces[-2::-1], gap] if backwards else pieces
    return np.hstack(parts)


def _is_right_to_left(word: str) -> bool:
    return any(unicodedata.bidirectional(c) in ("R", "AL") for c in word)


def _pieces(word: str, height: int) -> Iterator[np.ndarray]:
    """A mask for each stretch of the word that one font can draw."""
    word = "".join("?" if unicodedata.category(c) in ("Cc", "Cs") else c for c in word)
    while not word.isascii():
        font, length = font_for(word)
        if font:
            yield _shaped(word[:length], font, height)
        else:
            length = len(list(takewhile(lambda character: not font_for(character)[0], word)))
            yield _built_in(_spelt(word[:length]), height)
        word = word[length:]
    yield _built_in(word, height)


@cache
def _spelt(text: str) -> str:
    """What OpenCV is given for text that no installed font has: code points, if it lacks it too."""
    spelt = "".join(c if _is_built_in(c) else f"[U+{ord(c):04X}]" for c in text)
    if spelt != text:
        log.warning("No font has %s, so it is drawn as codes. Install one, such as Noto.", text)
    return spelt


def _is_built_in(character: str) -> bool:
    """OpenCV draws a question mark for a character that it lacks, or one for each byte."""
    marks = (_built_in("?" * count, 16) for count in (1, len(character.encode())))
    drawn = _built_in(character, 16)
    return character.isascii() or not any(np.array_equal(drawn, mark) for mark in marks)


def _built_in(text: str, height: int) -> np.ndarray:
    stroke = max(1, height // 20)
    scale = cv2.getFontScaleFromHeight(BUILT_IN, height // 2 + 2, stroke)
    (width, _), _ = cv2.getTextSize(text, BUILT_IN, scale, stroke)
    mask = np.zeros((height, width if text else 0), np.uint8)
    if mask.size:
        corner = 0, round(BASELINE * height)
        cv2.putText(mask, text, corner, BUILT_IN, scale, (255,), stroke, cv2.LINE_AA)
    return mask


def _shaped(text: str, font: hb.Font, height: int) -> np.ndarray:
    glyphs = hb.Buffer()
    glyphs.add_str(text)
    glyphs.guess_segment_properties()
    hb.shape(font, glyphs)
    raster, scale, pen = hb.RasterDraw(), EM * height / font.face.upem, 0.0
    for glyph, place in zip(glyphs.glyph_infos, glyphs.glyph_positions, strict=True):
        x, y = pen + scale * place.x_offset, BASELINE * height - scale * place.y_offset
        raster.transform = (scale, 0, 0, -scale, x, y)  # a font's y points up
        raster.draw_glyph(font, glyph.codepoint)
        pen += scale * place.x_advance
    width = max(round(pen), 1)
    raster.extents = hb.RasterExtents(0, 0, width, height, width)
    return np.frombuffer(raster.render().buffer, np.uint8).reshape(height, width)
