"""What the page can ask of the studio."""

import asyncio
import tempfile
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aiohttp import web

from gestrel.core.errors import DataError, OutputError, SettingError
from gestrel.sources.frames import MILLIMETRE
from gestrel.studio import material, replay
from gestrel.studio.folder import shown
from gestrel.studio.history import HIDDEN
from gestrel.synth import GESTURES

if TYPE_CHECKING:
    from gestrel.studio.studio import Studio


def add_commands(studio: "Studio") -> None:
    server, folder = studio.server, studio.folder
    for method in (studio.record, studio.stop, studio.correct, studio.trainer.refresh):
        server.command(method.__name__, method)
    for edit in (folder.trim, folder.relabel, folder.delete, folder.delete_gesture):
        server.command(edit.__name__, _learning_after(studio, edit))
    server.command("undo", _learning_after(studio, folder.history.undo))
    for function in (rename, add_builtin, bind, unbind):
        server.command(function.__name__, _learning_after(studio, partial(function, studio)))
    for other in (pictures, poster, explain, try_action, switch_actions):
        server.command(other.__name__, partial(other, studio))
    server.route("POST", "upload", partial(upload, studio))
    server.route("GET", "export/model", partial(_download, partial(_model_file, studio)))
    server.route("GET", "export/actions", partial(_download, partial(_actions_file, studio)))


def rename(studio: "Studio", label: str, name: str) -> None:
    with studio.folder.history.change(f"rename {label} to {name}") as change:
        studio.bindings.rename(change, label, studio.folder.rename(change, label, name))


def add_builtin(studio: "Studio", gesture: str) -> None:
    if gesture not in GESTURES:
        raise SettingError(gesture, "is not built in", f"Choose from {', '.join(GESTURES)}")
    label = studio.accept(gesture)
    with studio.folder.history.change(f"add the built-in {gesture}") as change:
        for frames in material.synthetic_takes(gesture, studio.kind):
            studio.folder.add(change, label, frames, person="synth", depth_unit=MILLIMETRE)


def bind(studio: "Studio", gesture: str, kind: str, target: str) -> None:
    studio.bindings.add(gesture, kind, target, studio.labels)


def unbind(studio: "Studio", number: int) -> None:
    studio.bindings.remove(number)


def try_action(studio: "Studio", number: int) -> None:
    studio.bindings.try_out(number, studio.labels)


def switch_actions(studio: "Studio", on: bool) -> None:
    try:
        studio.bindings.switch_on(studio.labels) if on else studio.bindings.switch_off()
    finally:
        studio.show_actions()


def pictures(studio: "Studio", take: str) -> dict[str, Any]:
    return replay.pictures(studio.folder.clip(take).path)


def poster(studio: "Studio", take: str, version: str) -> str:
    return replay.poster(studio.folder.clip(take).path, version)


def explain(studio: "Studio", moment: int) -> dict[str, Any]:
    return studio.watch.explain(studio.moment(moment), studio.trainer.course.model)


async def upload(studio: "Studio", request: web.Request) -> web.Response:
    """The body is a video, and the query gives its `name` and its `label`."""
    name = request.query.get("name", "The upload")
    suffix = material.upload_suffix(name, request.content_length)
    label = await asyncio.to_thread(studio.accept, request.query.get("label", ""))
    hidden = studio.folder.root / HIDDEN
    try:
        hidden.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="upload-", dir=hidden) as scratch:
            path = Path(scratch, f"video{suffix}")
            with path.open("wb") as file:
                async for chunk in request.content.iter_any():
                    if file.tell() + len(chunk) > material.LARGEST_UPLOAD:
                        material.upload_suffix(name, None)
                    file.write(chunk)
            await asyncio.to_thread(_adopt, studio, path, name, label)
    except OSError as error:
        cause = f"cannot be stored ({error.strerror})"
        raise OutputError(name, cause, "Check that the disk has room") from error
    return web.json_response(None)


def _adopt(studio: "Studio", path: Path, name: str, label: str) -> None:
    material.check_upload(path, name, label, studio.kind)
    with studio.changing(), studio.folder.history.change(f"add {name} to {shown(label)}") as change:
        draft = path.rename(change.drafts / path.name)
        studio.folder.place(change, draft, label, person="video")


def _model_file(studio: "Studio") -> bytes:
    studio.trainer.refresh()
    model = studio.trainer.settled().model
    if model is None:
        raise DataError("The model", "has no gestures yet", "Record one first")
    with tempfile.TemporaryDirectory() as scratch:
        model.save(path := Path(scratch, "model.gestrel"))
        return path.read_bytes()


def _actions_file(studio: "Studio") -> bytes:
    studio.trainer.settled()
    return studio.bindings.export(studio.labels)


async def _download(content: Callable[[], bytes], _: web.Request) -> web.Response:
    return web.Response(body=await asyncio.to_thread(content))


def _learning_after(studio: "Studio", command: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(command)
    def changing(**arguments: Any) -> Any:
        with studio.changing():
            return command(**arguments)

    return changing
