import json

import pytest

from gestrel import GestrelError
from gestrel.core.extras import require


def test_an_installed_library_is_returned():
    assert require("json", package="json", subject="a.json") is json


def test_a_missing_library_gives_the_install_command():
    with pytest.raises(GestrelError) as raised:
        require("absent_library.client", package="absent-library", subject="a.bag")
    assert str(raised.value) == (
        "a.bag: needs absent-library, which is not installed. Run `pip install absent-library`."
    )


def test_a_broken_library_says_why(tmp_path, monkeypatch):
    (tmp_path / "broken_library.py").write_text("raise ImportError('no libusb')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(GestrelError, match=r"cannot be loaded \(no libusb\)"):
        require("broken_library", package="broken-library", subject="realsense")
