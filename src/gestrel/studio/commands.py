"""What the page can ask of the studio."""

import asyncio
import tempfile
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aiohttp import web

from gestrel.core.errors import DataError, SettingError
from gestrel.core.region import Region
from gestrel.studio import replay
from gestrel.studio.account import account
from gestrel.studio.builtin import check_offered
from gestrel.studio.choices import Choices
from gestrel.studio.corrections import Excerpt
from gestrel.studio.forms import action_form, control_form
from gestrel.studio.uploads import offer, upload

if TYPE_CHECKING:
    from gestrel.studio.studio import Studio


def add_commands(studio: "Studio") -> None:
    server, folder, keeper = studio.server, studio.folder, studio.keeper
    for method in (studio.record, studio.stop, studio.refresh, keeper.discard_unsaved):
        server.command(method.__name__, method)
    for edit in (folder.trim, folder.relabel, folder.delete, folder.delete_gesture):
        server.command(edit.__name__, _changing(studio, edit))
    for step in (studio.rename, studio.correct, studio.undo, studio.redo, keeper.save_again):
        server.command(step.__name__, _changing(studio, step))
    for function in (add_builtin, set_region, set_people, bind, bind_control, unbind):
        server.command(function.__name__, _changing(studio, partial(function, studio)))
    for view in (pictures, poster, explain, excerpt, find_missed):
        server.command(view.__name__, partial(view, studio))
    for other in (try_action, switch_actions, offer):
        server.command(other.__name__, partial(other, studio))
    server.route("POST", "upload", partial(upload, studio))
    server.route("GET", "export/model", partial(_download, partial(_model_file, studio)))
    server.route("GET", "export/actions", partial(_download, partial(_actions_file, studio)))


def add_builtin(studio: "Studio", gestures: list[str]) -> None:
    if not gestures:
        raise SettingError("Built-in gestures", "none is ticked", "Tick those that you want")
    for name in gestures:
        check_offered(name, studio.kind)
    lent = {**Choices.of(studio.folder.root).builtin, **{studio.accept(n): n for n in gestures}}
    studio.folder.choose(f"add the built-in {', '.join(gestures)}", builtin=lent)


def set_region(studio: "Studio", left: float, top: float, right: float, bottom: float) -> None:
    studio.folder.choose("change the region", region=Region(left, top, right, bottom))


def set_people(studio: "Studio", people: int) -> None:
    studio.folder.choose("change how many people are heard", people=people)


def bind(studio: "Studio", gesture: str, kind: str, target: str, manner: str = "once") -> None:
    studio.bindings.file.add(action_form(gesture, kind, target, manner), studio.labels)


def bind_control(studio: "Studio", value: str, clutch: str, kind: str, target: str) -> None:
    studio.bindings.file.add(control_form(value, clutch, kind, target), studio.labels)


def unbind(studio: "Studio", key: str) -> None:
    studio.bindings.file.remove(key)


def try_action(studio: "Studio", key: str) -> None:
    studio.bindings.try_out(key, studio.labels)


def switch_actions(studio: "Studio", on: bool) -> None:
    studio.bindings.is_on = on
    studio.show_actions()


def pictures(studio: "Studio", take: str) -> dict[str, Any]:
    return replay.take_pictures(studio.folder.clip(take).path)


def poster(studio: "Studio", take: str, version: str) -> str:
    return replay.poster(studio.folder.clip(take).path, version)


def explain(studio: "Studio", moment: int) -> dict[str, Any]:
    return account(studio.corrections.moment(moment), studio.trainer.course.model)


def excerpt(studio: "Studio", moment: int) -> dict[str, Any]:
    """What a correction of this row would save."""
    return _shown(studio.corrections.excerpt(moment))


def find_missed(studio: "Studio", label: str) -> dict[str, Any]:
    """What a correction would save, for a gesture that has no row chosen."""
    return _shown(studio.corrections.missed(label, studio.trainer.course.model))


def _shown(found: Excerpt) -> dict[str, Any]:
    film = replay.pictures(found.frames, found.frames[0].kind, found.when.duration)
    return {"id": found.id, "when": found.when, "film": film}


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
    return studio.bindings.file.export(studio.labels)


async def _download(content: Callable[[], bytes], _: web.Request) -> web.Response:
    return web.Response(body=await asyncio.to_thread(content))


def _changing(studio: "Studio", command: Callable[..., Any]) -> Callable[..., Any]:
    """The answer also names the history's step, so that its own Undo takes back no other."""

    @wraps(command)
    def changing(**arguments: Any) -> Any:
        with studio.changing():
            return {"result": command(**arguments), **studio.folder.history.overview()}

    return changing
