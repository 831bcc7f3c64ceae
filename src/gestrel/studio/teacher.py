"""Learning a folder again and again, while tracking each file only once."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace

from gestrel.core.errors import DataError, GestrelError
from gestrel.core.frame import Kind
from gestrel.core.span import OTHER
from gestrel.model.dataset import Dataset, read_dataset
from gestrel.model.examples import Example
from gestrel.model.model import Model
from gestrel.model.recipe import Recipe
from gestrel.model.training import learn
from gestrel.sources import CameraSettings, Recording
from gestrel.sources.settings import settings_for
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
    """What a folder teaches. `fault` says why it cannot be read or learned at all."""

    takes: list[Take] = field(default_factory=list)
    model: Model | None = None
    fault: str | None = None


class Teacher:
    """Gives the model that `gestrel train` would, from the same tracks in the same order."""

    def __init__(self, folder: Folder, kind: Kind) -> None:
        self._folder, self._kind = folder, kind
        self._datasets: dict[Hashable, Dataset] = {}
        self._learned: tuple[Hashable, Model | None] = ((), None)

    def teach(self, on_takes: Callable[[list[Take]], None] = lambda takes: None) -> Course:
        """Read what is new, and learn if anything changed. `on_takes` hears of the takes first."""
        takes: list[Take] = []
        try:
            recordings = self._folder.recordings()
            takes = [Take(name, r, _version(r)) for name, r in recordings.items()]
            on_takes(takes)
            keys = [_key(take) for take in takes]
            self._datasets = {k: self._dataset(k, t) for k, t in zip(keys, takes, strict=True)}
            takes = [self._read(t, self._datasets[k]) for k, t in zip(keys, takes, strict=True)]
            contents = (*recordings, *keys)
            if contents != self._learned[0]:
                self._learned = contents, self._learn(takes)
        except GestrelError as error:
            return Course(takes, None, str(error))
        return Course(takes, self._learned[1])

    def _dataset(self, key: Hashable, take: Take) -> Dataset:
        dataset = self._datasets.get(key)
        if dataset is None or dataset.errors:
            dataset = read_dataset([take.recording], Recipe().sampler, CameraSettings())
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

    def _learn(self, takes: list[Take]) -> Model | None:
        examples = [example for take in takes for example in take.examples]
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


def _key(take: Take) -> Hashable:
    """Everything that a file's tracks depend on."""
    recording = take.recording
    camera = settings_for(recording.path, CameraSettings())
    return take.version, recording.label == OTHER, recording.spans, camera
