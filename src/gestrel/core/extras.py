"""Importing a library that only some users need."""

from importlib import import_module
from typing import Any

from gestrel.core.errors import SettingError


def require(module: str, *, package: str, subject: object) -> Any:
    """Import `module`, or say how to install it.

    Args:
        module: As it is imported, such as "paho.mqtt.client".
        package: As it is installed, such as "paho-mqtt".
        subject: The file, source or option that needs it.
    """
    try:
        return import_module(module)
    except ImportError as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            cause = f"needs {package}, which is not installed"
        else:
            cause = f"needs {package}, which cannot be loaded ({error})"
        raise SettingError(subject, cause, f"Run `pip install {package}`") from error
