"""Learning a folder again and again, while tracking each file only once."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from gestrel.core.errors import DataError, GestrelError, SettingError
from gestrel.core.frame import Kind
from gestrel.core.span import OTHER
from gestrel.model.dataset import Dataset, read_dataset
from gestrel.model.examples import Example
from gestrel.model.model import Model
from gestrel.model.recipe import Recipe
from gestrel.model.training import learn
from gestrel.sources import CameraSettings, Recording
from gestrel.sources.names import escaped
from gestrel.sources.settings import settings_for
from gestrel.studio.builtin import borrowed, check_offered
from gestrel.studio.choices import Choices
from gestrel.studio.folder import Folder


@dataclass(frozen=True, slots=True)
class Take:
    """A recording as training found it. `version` changes whenever its content does."""

    name: str
    recording: Recording
    version: str
    kind: Kind | None = None
    examples: tuple[Example, ...] = ()
    fault: str | None = None


@dataclass(frozen=True, slots=True)
class Course:
    """What a folder teaches.

    Attributes:
        empty: The gestures whose folders hold no take.
        builtin: Those that are lent built-in examples.
        faults: Why some or all of it cannot be read or learned.
    """

    takes: list[Take] = field(default_factory=list)
    model: Model | None = None
    empty: Sequence[str] = ()
    builtin: Sequence[str] = ()
    faults: Sequence[str] = ()


class Teacher:
    """Gives the model that `gestrel train` would, from the same tracks in the same order."""

    def __init__(self, folder: Folder, kind: Kind) -> None:
        self._folder, self._kind = folder, kind
        self._datasets: dict[Hashable, Dataset] = {}
        self._learned: tuple[Hashable, Model | None] = ((), None)

    def teach(self, on_listed: Callable[[Course], None] = lambda course: None) -> Course:
        """Read what is new, and learn if anything changed. `on_listed` hears of the takes first."""
        course = Course()
        try:
            listing = self._folder.listing()
            lent = self._lent(listing.faults)
            takes = [Take(name, r, _version(r)) for name, r in listing.recordings.items()]
            course = Course(takes, None, listing.empty, tuple(lent), listing.faults)
            on_listed(course)
            keys = [_key(take.recording, take.recording.path) for take in takes]
            found = {k: self._dataset(k, t.recording) for k, t in zip(keys, takes, strict=True)}
            self._datasets = found
            takes = [self._read(take, found[key]) for key, take in zip(keys, takes, strict=True)]
            course = replace(course, takes=takes)
            contents = (*listing.recordings, *keys, *lent.items())
            if contents != self._learned[0]:
                self._learned = contents, self._learn(takes, lent)
        except GestrelError as error:
            return replace(course, faults=[*course.faults, str(error)])
        return replace(course, model=self._learned[1])

    def read_draft(self, draft: Recording) -> Dataset:
        """Track a file that is about to enter its gesture's folder, and so need not be again."""
        place = self._folder.root / escaped(draft.label or OTHER) / draft.path.name
        dataset = read_dataset([draft], Recipe().sampler, settings_for(place, CameraSettings()))
        self._datasets[_key(draft, place)] = dataset
        return dataset

    def _lent(self, faults: list[str]) -> Mapping[str, str]:
        """The built-in gestures, or none and a further fault; the takes are learned anyway."""
        try:
            lent = Choices.of(self._folder.root).builtin
            for name in lent.values():
                check_offered(name, self._kind)
        except SettingError as error:
            faults.append(str(error))
            return {}
        return lent

    def _dataset(self, key: Hashable, recording: Recording) -> Dataset:
        dataset = self._datasets.get(key)
        if dataset is None or dataset.errors:
            dataset = read_dataset([recording], Recipe().sampler, CameraSettings())
        return dataset

    def _read(self, take: Take, dataset: Dataset) -> Take:
        if dataset.kind not in (None, self._kind):
            fault = f"It is {dataset.kind} video, but the camera gives {self._kind}."
            return replace(take, kind=dataset.kind, fault=fault)
        examples = [example for _, example in dataset.examples]
        if label := take.recording.label:  # it may have been renamed since it was tracked
            examples = [replace(example, label=label, name=take.name) for example in examples]
        faults = [*dataset.errors, *(error for _, error in dataset.unusable)]
        fault = " ".join(f"{e.cause[:1].upper()}{e.cause[1:]}. {e.remedy}." for e in faults[:1])
        return replace(take, kind=dataset.kind, examples=tuple(examples), fault=fault or None)

    def _learn(self, takes: list[Take], lent: Mapping[str, str]) -> Model | None:
        examples = [example for take in takes for example in take.examples]
        if lent:
            base = borrowed(lent, self._kind)
            return learn(examples, self._kind, base.recipe, base)
        if all(example.label == OTHER for example in examples):
            return None
        return learn(examples, self._kind, Recipe())


def _version(recording: Recording) -> str:
    """Unchanged by a move within the folder."""
    try:
        status = recording.path.stat()
    except OSError as error:
        cause = f"cannot be read ({error.strerror})"
        raise DataError(recording.path, cause, "Remove it, or put it back") from error
    return f"{status.st_ino:x}-{status.st_size:x}-{status.st_mtime_ns:x}"


def _key(recording: Recording, place: Path) -> Hashable:
    """Everything that a file's tracks depend on, when it lies at `place`."""
    camera = settings_for(place, CameraSettings())
    return _version(recording), recording.label == OTHER, recording.spans, camera
