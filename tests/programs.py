"""Finding the system programs that tests start. `conftest.py` loads this as a plugin."""

import os
import shutil
import sys

import pytest

UNDER_WINE = sys.platform == "win32" and "WINEPREFIX" in os.environ


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", report.longrepr[2]
    return report


@pytest.fixture(scope="session")
def program():
    """Gives the path of the first of some names that is installed, or skips the test."""
    folders = os.pathsep.join([*os.get_exec_path(), "/usr/sbin"])  # where Debian puts Mosquitto

    def find(*names):
        path = next(filter(None, (shutil.which(name, path=folders) for name in names)), None)
        return path or pytest.skip(f"needs {names[0]}: run scripts/install_system_packages.sh")

    return find
