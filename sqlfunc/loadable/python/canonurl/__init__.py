"""URL deduplication inside SQLite.

>>> import sqlite3, canonurl
>>> db = sqlite3.connect(":memory:")
>>> canonurl.load(db)
>>> db.execute("SELECT canonical_url('https://Example.com/Post/?utm_source=tw')").fetchone()
('https://example.com/Post',)
"""

from __future__ import annotations

import sqlite3
import sys
from pathlib import Path
from typing import Protocol

__all__ = ["command_path", "load", "loadable_path"]


class _Connection(Protocol):
    """What sqlite3, pysqlite3 and APSW have in common."""

    def enable_load_extension(self, enable: bool, /) -> None: ...
    def load_extension(self, path: str, /) -> None: ...


def loadable_path() -> str:
    """Returns the path of the SQLite extension, for a client that loads it by itself."""
    suffix = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
    return str(Path(__file__).resolve().with_name("canonurl" + suffix))


def command_path() -> str:
    """Returns the path of the canonurl command, which is on the PATH only while its environment is active."""
    from importlib.metadata import files  # slow to import, and seldom needed

    name = "canonurl.exe" if sys.platform == "win32" else "canonurl"
    moved = Path(__file__).parents[1] / "bin" / name  # pip's --target puts it here without correcting its record
    recorded = [Path(file.locate()) for file in files("canonurl") or [] if file.name == name]
    for path in moved, *recorded:
        if path.is_file():
            return str(path.resolve())
    raise FileNotFoundError("the canonurl command is not installed beside this package")


def load(db: sqlite3.Connection | _Connection) -> None:
    """Adds canonical_url() and the other SQL functions to one connection.

    Whether the connection may load other extensions stays as it was.
    """
    if isinstance(db, sqlite3.Connection) and not hasattr(db, "load_extension"):
        from canonurl._capi import load_extension

        load_extension(db, loadable_path())
        return
    try:
        db.load_extension(loadable_path())
    except Exception as error:  # each driver has its own class of error
        if "not authorized" not in str(error):
            raise
        db.enable_load_extension(True)
        try:
            db.load_extension(loadable_path())
        finally:
            db.enable_load_extension(False)
