"""The packages that only the voice extra installs."""

import importlib
from types import ModuleType

from companion.errors import DeviceError

HOW_TO_INSTALL = "Install it with: pip install 'table-companion[voice]'"


def import_extra(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise DeviceError(f"Hearing calls needs the voice extra. {HOW_TO_INSTALL}") from error
