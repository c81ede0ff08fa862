"""Loads an extension through SQLite's C API, for a Python built without load_extension, as pyenv's often is."""

import _sqlite3
import ctypes
import os
import sqlite3
import sys

# Up to this version of CPython, a Connection is known to hold its sqlite3 pointer straight after the object's header.
_NEWEST_KNOWN_LAYOUT = (3, 14)


def load_extension(db: sqlite3.Connection, path: str) -> None:
    known = sys.implementation.name == "cpython" and sys.version_info[:2] <= _NEWEST_KNOWN_LAYOUT
    sqlite = ctypes.CDLL(getattr(_sqlite3, "__file__", None)) if known else None
    if sqlite is None or not hasattr(sqlite, "sqlite3_load_extension"):
        raise sqlite3.NotSupportedError(
            f"{sys.executable} cannot load SQLite extensions: use a Python from Homebrew, conda-forge, uv or your "
            "Linux distribution, or build it with --enable-loadable-sqlite-extensions"
        )
    sqlite3.Connection.cursor(db).close()  # raises if the connection is closed, or belongs to another thread
    handle = ctypes.c_void_p.from_address(id(db) + object.__basicsize__)
    message = ctypes.c_char_p()
    sqlite.sqlite3_enable_load_extension(handle, 1)
    failed = sqlite.sqlite3_load_extension(handle, os.fsencode(path), None, ctypes.byref(message))
    sqlite.sqlite3_enable_load_extension(handle, 0)
    reason = os.fsdecode(message.value or b"")
    sqlite.sqlite3_free(message)
    if failed:
        raise sqlite3.OperationalError(reason)
