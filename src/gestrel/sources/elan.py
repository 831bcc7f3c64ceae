"""Spans in ELAN's annotation files (`.eaf`).

pympi-ling would save little: it raises bare exceptions on damaged files, and does none of the
checking or choosing of tiers that most of this is. The tests use it as an independent reader.
"""

import mimetypes
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import TypeVar
from xml.etree.ElementTree import Element, ElementTree, ParseError, SubElement, indent, parse

from gestrel.core.errors import DataError, GestrelError
from gestrel.core.event import Event
from gestrel.core.files import replacing
from gestrel.core.span import Span
from gestrel.sources.names import absolute, clean_label, has_controls
from gestrel.sources.opening import open_source

Timed = TypeVar("Timed", Span, Event)

TIER, POSITIONS = "gestures", "positions"
FIRST_FRAME = "gestrel.firstFrame"
"""A property of the header: milliseconds on a player's clock at the video's first frame."""
_OUR_TIERS = re.compile(r"gestures?( [0-9]+)?", re.IGNORECASE)
_MILLISECONDS = re.compile(r"[0-9]{1,15}")
_NOT_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")

MAX_BYTES = 50_000_000
"""About 100,000 annotations."""

_DOCUMENT = {
    "AUTHOR": "",
    "FORMAT": "3.0",
    "VERSION": "3.0",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}


def read_elan(path: str | os.PathLike[str]) -> list[Span]:
    """Read the tier called "gestures", or else the only tier that has labels.

    ELAN keeps a player's clock. The spans count from the video's first frame, as all spans do.
    """
    document = _parse(path)
    timed = {note.get("ANNOTATION_ID"): note for note in document.iter("ALIGNABLE_ANNOTATION")}
    slots = {
        slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE") for slot in document.iter("TIME_SLOT")
    }
    # ELAN's clock starts this far into the first media file.
    origin = next((m.get("TIME_ORIGIN", "0") for m in document.iter("MEDIA_DESCRIPTOR")), "0")
    first_frame = _first_frame(Path(path), document)
    spans = []
    for note in _annotations(path, document):
        label = _label(note)
        # A label on a dependent tier has the times of the annotation that it refers to.
        anchor = (
            timed.get(note.get("ANNOTATION_REF"), note) if "ANNOTATION_REF" in note.attrib else note
        )
        times = [origin, *(slots.get(anchor.get(f"TIME_SLOT_REF{n}")) or "" for n in (1, 2))]
        if not all(map(_MILLISECONDS.fullmatch, times)):
            cause = f"has an annotation {label!r} without times of its own"
            raise DataError(path, cause, "Put the gestures on a time-aligned tier")
        offset, start, end = map(int, times)
        place = f"has an annotation at {start / 1000:g} s"
        if not label:
            raise DataError(path, f"{place} without a label", "Label it or delete it")
        if has_controls(label):
            raise DataError(path, f"{place} with control characters in its label", "Type it again")
        if end <= start:
            raise DataError(path, f"{place} that has no length", "Correct it or delete it")
        offset -= first_frame
        if offset + end <= 0:
            raise DataError(path, f"{place}, before the first frame", "Correct it or delete it")
        spans.append(Span(max(offset + start, 0) / 1000, (offset + end) / 1000, label))
    return sorted(spans, key=lambda span: (span.start, span.end))


def write_elan(
    path: str | os.PathLike[str],
    spans: Iterable[Span],
    *,
    media: str | os.PathLike[str] | None = None,
) -> None:
    """Write spans to the millisecond. ELAN opens the video file `media` along with them."""
    document = _Document(Path(path), media, 0.0 if media is None else _start_of(Path(media)))
    for row in _without_overlaps(spans):
        document.add_tier(row)
    document.write()


def write_events(
    path: Path, events: Sequence[Event], *, media: str | None, start: float = 0.0
) -> None:
    """Write a tier for each person, over one of their positions.

    Args:
        start: Seconds on a player's clock at the first frame.
    """
    document = _Document(path, media, start)
    people: dict[int, list[Event]] = {}
    for event in events:
        people.setdefault(event.person, []).append(event)
    for person, theirs in sorted(people.items()):
        for row in _without_overlaps(theirs):
            tier = document.add_tier(row, PARTICIPANT=f"person {person}")
            document.add_positions(tier, row)
    if not people:
        document.add_tier([])
    document.write()


class _Document:
    """An ELAN file in the making. Its schema fixes the order of the elements."""

    def __init__(self, path: Path, media: str | os.PathLike[str] | None, start: float) -> None:
        self._path, self._start = path, round(start * 1000)
        self._tier_numbers, self._annotation_numbers = count(1), count(1)
        date = datetime.now(UTC).isoformat(timespec="seconds")
        self._root = Element("ANNOTATION_DOCUMENT", _DOCUMENT, DATE=date)
        header = SubElement(self._root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
        if media is not None:
            SubElement(header, "MEDIA_DESCRIPTOR", _media_link(Path(media), path))
            SubElement(header, "PROPERTY", NAME=FIRST_FRAME).text = str(self._start)
        self._order = SubElement(self._root, "TIME_ORDER")

    def add_tier(self, row: Sequence[Span | Event], **attributes: str) -> Element:
        number = next(self._tier_numbers)
        name = TIER if number == 1 else f"{TIER} {number}"
        tier = SubElement(self._root, "TIER", attributes, TIER_ID=name, LINGUISTIC_TYPE_REF=TIER)
        for span in row:
            start = max(self._start + round(span.start * 1000), 0)
            end = max(self._start + round(span.end * 1000), start + 1)
            slots = {"TIME_SLOT_REF1": self._add_slot(start), "TIME_SLOT_REF2": self._add_slot(end)}
            self._add_annotation(tier, "ALIGNABLE_ANNOTATION", slots, span.label)
        return tier

    def add_positions(self, parent: Element, row: Sequence[Event]) -> None:
        name = parent.attrib["TIER_ID"]
        own = {"TIER_ID": name.replace(TIER, POSITIONS), "LINGUISTIC_TYPE_REF": POSITIONS}
        tier = SubElement(self._root, "TIER", parent.attrib | own, PARENT_REF=name)
        for note, event in zip(parent.iterfind("ANNOTATION/*"), row, strict=True):
            link = {"ANNOTATION_REF": note.attrib["ANNOTATION_ID"]}
            text = "{:.0f},{:.0f}".format(*event.position)
            self._add_annotation(tier, "REF_ANNOTATION", link, text)

    def write(self) -> None:
        root, constraint = self._root, "Symbolic_Association"
        SubElement(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=TIER, TIME_ALIGNABLE="true")
        dependent = {"TIME_ALIGNABLE": "false", "CONSTRAINTS": constraint}
        SubElement(root, "LINGUISTIC_TYPE", dependent, LINGUISTIC_TYPE_ID=POSITIONS)
        SubElement(root, "CONSTRAINT", STEREOTYPE=constraint, DESCRIPTION="One to one")
        indent(root)
        with replacing(self._path) as draft:
            ElementTree(root).write(draft, encoding="UTF-8", xml_declaration=True)

    def _add_slot(self, milliseconds: int) -> str:
        name = f"ts{len(self._order) + 1}"
        SubElement(self._order, "TIME_SLOT", TIME_SLOT_ID=name, TIME_VALUE=str(milliseconds))
        return name

    def _add_annotation(self, tier: Element, tag: str, links: dict[str, str], text: str) -> None:
        name = f"a{next(self._annotation_numbers)}"
        note = SubElement(SubElement(tier, "ANNOTATION"), tag, links, ANNOTATION_ID=name)
        SubElement(note, "ANNOTATION_VALUE").text = _NOT_XML.sub("\ufffd", text)


def _media_link(media: Path, document: Path) -> dict[str, str]:
    """ELAN takes what follows `file:` as a path, and decodes no percent-escapes."""
    video = absolute(media)
    link = {
        "MEDIA_URL": f"file:///{video.as_posix().removeprefix('/')}",
        "MIME_TYPE": mimetypes.guess_type(video.name)[0] or "video/*",
    }
    with suppress(ValueError):  # on Windows, no relative path leads to another drive
        relative = Path(os.path.relpath(video, absolute(document).parent)).as_posix()
        link["RELATIVE_MEDIA_URL"] = relative if relative.startswith("../") else f"./{relative}"
    return {name: _NOT_XML.sub("\ufffd", value) for name, value in link.items()}


def _parse(path: str | os.PathLike[str]) -> Element:
    try:
        if Path(path).stat().st_size > MAX_BYTES:
            cause = f"is past the limit of {MAX_BYTES // 10**6} MB for an ELAN file"
            raise DataError(path, cause, "Save the gestures' tier alone")
        document = parse(path).getroot()
    except OSError as error:
        raise DataError(path, f"cannot be read ({error.strerror})", "Check the path") from error
    except (ParseError, LookupError, ValueError) as error:
        raise DataError(path, f"is damaged ({error})", "Save it again from ELAN") from error
    if document.tag != "ANNOTATION_DOCUMENT":
        raise DataError(path, "is not an ELAN file", "Save it again from ELAN")
    return document


def _first_frame(path: Path, document: Element) -> int:
    """Milliseconds on ELAN's clock, as Gestrel noted them, or else as the linked video says."""
    noted = document.findtext(f"HEADER/PROPERTY[@NAME='{FIRST_FRAME}']", "")
    if _MILLISECONDS.fullmatch(noted):
        return int(noted)
    links = (media.get("MEDIA_URL", "") for media in document.iter("MEDIA_DESCRIPTOR"))
    # A table is read only beside its recording, wherever the two were when they were linked.
    video = path.parent / next(links, "").rpartition("/")[2]
    return round(_start_of(video) * 1000)


def _start_of(video: Path) -> float:
    """A video that does not open is reported by whoever needs its pictures."""
    if os.path.isfile(video):  # noqa: PTH113 (False for any name that cannot be)
        with suppress(GestrelError), open_source(video) as source:
            return source.start
    return 0.0


def _annotations(path: str | os.PathLike[str], document: Element) -> list[Element]:
    tiers = {t.get("TIER_ID", ""): t.findall("ANNOTATION/*") for t in document.iter("TIER")}
    used = [name for name, notes in tiers.items() if notes]
    labelled = [name for name in used if any(map(_label, tiers[name]))]
    ours = list(filter(_OUR_TIERS.fullmatch, tiers))
    if not ours and len(labelled) > 1:
        cause = f"has several tiers: {', '.join(labelled)}"
        raise DataError(path, cause, f'Rename the one to use to "{TIER}"')
    return [note for name in ours or labelled or used for note in tiers[name]]


def _label(note: Element) -> str:
    return clean_label(note.findtext("ANNOTATION_VALUE", ""))


def _without_overlaps(spans: Iterable[Timed]) -> list[list[Timed]]:
    """Deal spans out to as few tiers as it takes, since ELAN allows no overlap within one."""
    rows: list[list[Timed]] = [[]]
    for span in sorted(spans, key=lambda span: span.start):
        if free := [row for row in rows if not row or row[-1].end <= span.start]:
            free[0].append(span)
        else:
            rows.append([span])
    return rows
