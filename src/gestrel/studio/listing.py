"""What a gesture folder holds. One entry that would stop `gestrel train` hides no other."""

from dataclasses import dataclass, field
from pathlib import Path

from gestrel.core.errors import DataError
from gestrel.sources import Recording, find_recordings
from gestrel.sources.names import clean_label, unescaped, visible_entries
from gestrel.sources.recordings import VIDEO_SUFFIXES


@dataclass(slots=True)
class Listing:
    """`recordings` are by their path inside the folder, in the order of training.

    Attributes:
        empty: The gestures whose folders hold no take.
        faults: Why entries were left out.
    """

    recordings: dict[str, Recording] = field(default_factory=dict)
    empty: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def list_folder(root: Path) -> Listing:
    listing = Listing()
    try:
        found = find_recordings(root)
    except DataError as error:
        found = _entry_by_entry(root, listing)
        if not (listing.faults or _is_empty(error)):  # entries disagree with each other
            listing.faults.append(str(error))
    if any(r.label and root in (r.path, r.path.parent) for r in found):
        remedy = "Open the folder above it, or move them into a folder for their gesture"
        raise DataError(root, "holds clips, not folders of clips", remedy)
    listing.recordings = {r.path.relative_to(root).as_posix(): r for r in found}
    return listing


def label_of(home: Path) -> str:
    return clean_label(unescaped(home.name))


def _entry_by_entry(root: Path, listing: Listing) -> list[Recording]:
    found = []
    for entry in visible_entries(root):
        try:
            if entry.is_dir() or entry.suffix.lower() in VIDEO_SUFFIXES:
                found += find_recordings(entry)
        except DataError as error:
            if _is_empty(error) and error.subject == str(entry):
                listing.empty.append(label_of(entry))
            else:
                listing.faults.append(str(error))
    return found


def _is_empty(error: DataError) -> bool:
    return error.cause == "holds no examples"
