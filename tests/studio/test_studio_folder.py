"""Changes to the folder: undone, interrupted, refused."""

import shutil
import threading
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from gestrel.core.errors import DataError, OutputError, SettingError
from gestrel.sources import open_source
from gestrel.studio.folder import Folder


def rename(folder, label, name):
    with folder.history.change("rename") as change:
        return folder.rename(change, label, name)


def add(folder):
    with open_source(folder.root / "wave/ann_1.mkv") as frames:
        folder.record("add", "new", frames, 0.001)


CHANGES = {
    "add": add,
    "trim": lambda folder: folder.trim("point/ann_1.mkv", 0.5, 1.5),
    "relabel": lambda folder: folder.relabel("point/ann_1.mkv", "new"),
    "delete": lambda folder: folder.delete("point/ann_1.mkv"),
    "delete a gesture": lambda folder: folder.delete_gesture("wave"),
    "rename": lambda folder: rename(folder, "wave", "Wave"),
}


def contents(root):
    """What a studio that starts on the folder finds."""
    return {name: r.path.read_bytes() for name, r in Folder(root).recordings().items()}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_undone_and_redone_even_after_a_restart(taught, name):
    before = contents(taught)
    CHANGES[name](Folder(taught))
    after = contents(taught)
    assert after != before
    Folder(taught).history.undo()
    assert contents(taught) == before
    Folder(taught).history.redo()
    assert contents(taught) == after


@pytest.mark.parametrize("name", CHANGES)
def test_a_kill_at_any_move_leaves_all_of_a_change_or_none(taught, name, tmp_path, monkeypatch):
    (taught / "point/camera.json").write_text('{"mirrored": true}')
    before, folder, copies, move = contents(taught), Folder(taught), [], Path.rename

    def copy_and_move(source, target):
        copies.append(shutil.copytree(taught, tmp_path / str(len(copies))))
        return move(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", copy_and_move)
        CHANGES[name](folder)
        after = contents(taught)
        folder.history.undo()
    assert len(copies) >= 6
    for copy in copies:
        assert contents(copy) in (before, after)


@pytest.mark.parametrize("name", CHANGES)
def test_a_full_disk_changes_nothing(taught, name, full_disk):
    before, folder = contents(taught), Folder(taught)
    with full_disk(), pytest.raises(OutputError, match=r"gestures: .* disk has room"):
        CHANGES[name](folder)
    assert contents(taught) == before
    assert list((taught / ".studio").iterdir()) == []


def test_a_take_can_be_deleted_while_it_is_being_read(taught):
    with (taught / "wave/ann_1.mkv").open("rb") as take:
        threading.Timer(0.2, take.close).start()
        Folder(taught).delete("wave/ann_1.mkv")
    assert "wave/ann_1.mkv" not in contents(taught)


def test_a_moved_take_keeps_the_settings_of_its_old_folder(taught):
    (taught / "point/camera.json").write_text('{"mirrored": true}')

    def first_picture(take):
        with open_source(taught / take) as source:
            return next(iter(source)).image

    before = first_picture("point/ann_1.mkv")
    Folder(taught).relabel("point/ann_1.mkv", "new")
    assert (first_picture("new/ann_1.mkv") == before).all()


def test_undo_never_overwrites_and_takes_back_only_the_step_that_is_meant(taught):
    folder = Folder(taught)
    folder.delete("wave/ann_1.mkv")
    step = folder.history.overview()["step"]
    folder.delete("wave/ann_2.mkv")
    with pytest.raises(DataError, match="no longer the last"):
        folder.history.undo(step)
    (taught / "wave").mkdir()
    (taught / "wave/ann_2.mkv").write_bytes(b"newer")
    with pytest.raises(DataError, match="exists already"):
        folder.history.undo()
    (taught / "wave/ann_2.mkv").unlink()
    folder.history.undo()
    folder.history.undo(step)
    assert len(folder.recordings()) == 3


@pytest.mark.parametrize("name", ["camera.json", "Actions.toml", "a.bag", " ", "a\0", "x" * 49])
def test_a_name_that_would_spoil_the_folder_is_refused(taught, name):
    with pytest.raises(SettingError):
        rename(Folder(taught), "wave", name)


@settings(
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.text(max_size=50) | st.text("./\\%2Ff#*[ CON", max_size=6))
@example("../x")
@example("..")
@example("/x")
@example("CON")
@example("<script>")
@example(".studio")
@example("a.mp4")
@example("a.bag#b")
@example("😀" * 48)
def test_any_name_is_refused_or_read_back_from_inside_the_folder(taught, name):
    folder = Folder(taught)
    try:
        label = rename(folder, "wave", name)
    except SettingError:
        return
    takes = [r.path for r in folder.recordings().values() if r.label == label]
    assert [take.resolve().parent.parent for take in takes] == [taught.resolve()] * 2
    assert takes[0].parent.name != "CON"
    open_source(takes[0]).close()
    folder.history.undo()
    assert list(taught.parent.iterdir()) == [taught]
