"""Spans in ELAN's annotation files (`.eaf`)."""

import mimetypes
import os
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, ParseError, SubElement, indent, parse

from gestrel.core.errors import DataError
from gestrel.core.files import replacing
from gestrel.core.span import Span
from gestrel.sources.names import absolute, clean_label, has_controls

TIER = "gestures"
_OUR_TIERS = re.compile(r"gestures?( [0-9]+)?", re.IGNORECASE)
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
    """Read the tier called "gestures", or else the only tier that has labels."""
    document = _parse(path)
    timed = {note.get("ANNOTATION_ID"): note for note in document.iter("ALIGNABLE_ANNOTATION")}
    slots = {
        slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE") for slot in document.iter("TIME_SLOT")
    }
    # ELAN's clock starts this far into the first media file.
    origin = next((m.get("TIME_ORIGIN", "0") for m in document.iter("MEDIA_DESCRIPTOR")), "0")
    spans = []
    for note in _annotations(path, document):
        label = _label(note)
        # A label on a dependent tier has the times of the annotation that it refers to.
        anchor = (
            timed.get(note.get("ANNOTATION_REF"), note) if "ANNOTATION_REF" in note.attrib else note
        )
        times = [origin, *(slots.get(anchor.get(f"TIME_SLOT_REF{n}")) or "" for n in (1, 2))]
        if not all(re.fullmatch(r"[0-9]{1,15}", time) for time in times):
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
        spans.append(Span((offset + start) / 1000, (offset + end) / 1000, label))
    return sorted(spans, key=lambda span: (span.start, span.end))


def write_elan(
    path: str | os.PathLike[str],
    spans: Iterable[Span],
    *,
    media: str | os.PathLike[str] | None = None,
) -> None:
    """Write spans to the millisecond. ELAN opens the video file `media` along with them."""
    date = datetime.now(UTC).isoformat(timespec="seconds")
    document = Element("ANNOTATION_DOCUMENT", _DOCUMENT, DATE=date)
    header = SubElement(document, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    if media is not None:
        form = mimetypes.guess_type(Path(media).name)[0] or "video/*"
        SubElement(
            header, "MEDIA_DESCRIPTOR", MEDIA_URL=absolute(Path(media)).as_uri(), MIME_TYPE=form
        )
    order = SubElement(document, "TIME_ORDER")
    for number, row in enumerate(_without_overlaps(spans), 1):
        name = TIER if number == 1 else f"{TIER} {number}"
        tier = SubElement(document, "TIER", TIER_ID=name, LINGUISTIC_TYPE_REF=TIER)
        for span in row:
            _add_annotation(tier, order, span)
    SubElement(document, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=TIER, TIME_ALIGNABLE="true")
    indent(document)
    with replacing(path) as draft:
        ElementTree(document).write(draft, encoding="UTF-8", xml_declaration=True)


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


def _without_overlaps(spans: Iterable[Span]) -> list[list[Span]]:
    """Deal spans out to as few tiers as it takes, since ELAN allows no overlap within one."""
    rows: list[list[Span]] = [[]]
    for span in sorted(spans, key=lambda span: span.start):
        if free := [row for row in rows if not row or row[-1].end <= span.start]:
            free[0].append(span)
        else:
            rows.append([span])
    return rows


def _add_annotation(tier: Element, order: Element, span: Span) -> None:
    start = max(round(span.start * 1000), 0)
    links = {"ANNOTATION_ID": f"a{len(order) // 2 + 1}"}
    for side, time in enumerate((start, max(round(span.end * 1000), start + 1)), 1):
        slot = links[f"TIME_SLOT_REF{side}"] = f"ts{len(order) + 1}"
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=slot, TIME_VALUE=str(time))
    note = SubElement(SubElement(tier, "ANNOTATION"), "ALIGNABLE_ANNOTATION", links)
    SubElement(note, "ANNOTATION_VALUE").text = _NOT_XML.sub("\ufffd", span.label)
