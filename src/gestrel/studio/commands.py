"""What the page can ask of the studio."""

import asyncio
import os
import tempfile
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from aiohttp import web

from gestrel.core.errors import DataError, SettingError
from gestrel.sources.frames import MILLIMETRE
from gestrel.studio import material, replay
from gestrel.studio.folder import shown
from gestrel.synth import GESTURES

if TYPE_CHECKING:
    from gestrel.studio.studio import Studio


def add_commands(studio: "Studio") -> None:
    server, folder, keeper = studio.server, studio.folder, studio.keeper
    history = folder.history
    for method in (studio.record, studio.stop, studio.trainer.refresh, keeper.discard_unsaved):
        server.command(method.__name__, method)
    for edit in (folder.trim, folder.relabel, folder.delete, folder.delete_gesture):
        server.command(edit.__name__, _changing(studio, edit))
    for step in (studio.correct, studio.undo, history.redo, keeper.save_again):
        server.command(step.__name__, _changing(studio, step))
    for function in (rename, add_builtin, bind, unbind):
        server.command(function.__name__, _changing(studio, partial(function, studio)))
    for other in (pictures, poster, explain, try_action, switch_actions, offer):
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
    title, label = f"add the built-in {gesture}", studio.accept(gesture)
    takes = material.synthetic_takes(gesture, studio.kind)
    studio.folder.add(title, label, takes, person=material.SYNTHETIC_PERSON, depth_unit=MILLIMETRE)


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


def offer(studio: "Studio", name: str, size: int, label: str) -> None:
    """Refuse an upload beforehand: a browser that is cut off while sending hides the reason."""
    material.upload_suffix(name, size)
    studio.accept(label)


async def upload(studio: "Studio", request: web.Request) -> web.Response:
    """The body is a video, and the query gives its `name` and its `label`."""
    name = request.query.get("name", "The upload")
    suffix = material.upload_suffix(name, request.content_length)
    label = await asyncio.to_thread(studio.accept, request.query.get("label", ""))
    with studio.folder.history.drafts() as drafts:
        path = drafts / f"video{suffix}"
        with path.open("wb") as file:
            async for chunk in request.content.iter_any():
                if file.tell() + len(chunk) > material.LARGEST_UPLOAD:  # it came compressed
                    material.upload_suffix(name, None)
                file.write(chunk)
            await asyncio.to_thread(_adopt, studio, file, name, label)
    return web.json_response(None)


def _adopt(studio: "Studio", file: BinaryIO, name: str, label: str) -> None:
    file.flush()
    os.fsync(file.fileno())
    file.close()
    path, title = Path(file.name), f"add {name} to {shown(label)}"
    material.check_upload(path, name, label, studio.kind)
    with studio.changing():
        studio.folder.adopt(title, label, [path], person="video")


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


def _changing(studio: "Studio", command: Callable[..., Any]) -> Callable[..., Any]:
    """The answer also names the history's step, so that its own Undo takes back no other."""

    @wraps(command)
    def changing(**arguments: Any) -> Any:
        with studio.changing():
            return {"result": command(**arguments), **studio.folder.history.overview()}

    return changing
