"""Checks an installed wheel on whatever system runs it. GOLDEN_KEYS names the file of golden keys.

EMULATOR, if set, is the program that runs the command.
"""

import contextlib
import doctest
import os
import sqlite3
import subprocess
import tempfile
import unittest
from pathlib import Path

import canonurl

# A line of the file is a URL, and then what each of these gives for it.
CALLS = [f"canonical_url(column1, '{profile}')" for profile in ("strict", "default", "loose")]
CALLS += ["clean_url(column1)", "url_pattern(column1)"]
GOLDEN = [line.split(b"\t") for line in Path(os.environ["GOLDEN_KEYS"]).read_bytes().split(b"\n")[:-1]]


def golden_query():
    """Text goes in and out in hex, so that no console's encoding can change it."""
    urls = ", ".join(f"(CAST(x'{url.hex()}' AS TEXT))" for url, *_ in GOLDEN)
    results = " || ',' || ".join(f"hex({call})" for call in CALLS)
    return f"SELECT {results} FROM (VALUES {urls})"


def assert_golden(rows):
    assert len(rows) == len(GOLDEN) > 400, (len(rows), len(GOLDEN))
    for row, (url, *want) in zip(rows, GOLDEN, strict=True):
        got = [bytes.fromhex(cell) for cell in row.split(",")]
        assert got == want, (url, got, want)


def command(*args, stdin=""):
    emulator = [os.environ["EMULATOR"]] if "EMULATOR" in os.environ else []
    done = subprocess.run(
        [*emulator, canonurl.command_path(), *args], input=stdin, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def connect(path=":memory:"):
    db = sqlite3.connect(path, isolation_level=None)
    canonurl.load(db)
    return contextlib.closing(db)


class Extension(unittest.TestCase):
    def test_docstring(self):
        self.assertEqual(tuple(doctest.testmod(canonurl)), (0, 4))

    def test_golden_keys(self):
        with connect() as db:
            assert_golden([row for (row,) in db.execute(golden_query())])

    def test_connections_come_and_go(self):
        for _ in range(20):
            with connect() as db:
                self.assertEqual(db.execute("SELECT same_page('a.com/x', 'A.com/x/')").fetchone(), (1,))

    def test_sql_cannot_load_extensions_afterwards(self):
        with connect() as db, self.assertRaisesRegex(sqlite3.OperationalError, "not authorized"):
            db.execute("SELECT load_extension(?)", [canonurl.loadable_path()])

    def test_loading_stays_enabled_if_it_was(self):
        with connect() as db:
            if not hasattr(db, "load_extension"):
                self.skipTest("this Python cannot enable it")
            db.enable_load_extension(True)
            canonurl.load(db)
            db.load_extension(canonurl.loadable_path())

    def test_closed_connection(self):
        db = sqlite3.connect(":memory:")
        db.close()
        self.assertRaises(sqlite3.ProgrammingError, canonurl.load, db)


class Command(unittest.TestCase):
    def test_golden_keys(self):
        assert_golden(command("sql", ":memory:", "-", stdin=golden_query()).splitlines())

    def test_has_fts5_and_math(self):
        self.assertEqual(command("sql", ":memory:", "CREATE VIRTUAL TABLE t USING fts5(x); SELECT sqrt(16) = 4"), "1\n")

    def test_import_migrate_and_undo(self):
        with tempfile.TemporaryDirectory() as folder:
            path, links = (
                str(Path(folder, "my b\N{LATIN SMALL LETTER U WITH DIAERESIS}cher #1 100%.db")),
                Path(folder, "links.txt"),
            )
            with connect(path) as db:
                db.executescript(
                    "CREATE TABLE links (id INTEGER PRIMARY KEY, url TEXT);"
                    "INSERT INTO links (url) VALUES ('https://a.com/x'), ('A.com/x/')"
                )
            command("migrate", path, "links", "--keep", "first", "--dry-run")
            command("migrate", path, "links", "--keep", "first")
            links.write_bytes(b"https://a.com/x?utm_source=feed\r\nhttps://a.com/y\r\n")
            command("import", path, str(links))
            with connect(path) as db:
                db.execute("INSERT OR IGNORE INTO links (url) VALUES ('a.com/y/')")
                self.assertEqual(
                    db.execute("SELECT url FROM links ORDER BY id").fetchall(), [("https://a.com/x",), ("https://a.com/y",)]
                )
            command("check", path)
            command("undo", path, "links")
            self.assertEqual(command("sql", path, "SELECT count(*) FROM links"), "3\n")


if __name__ == "__main__":
    unittest.main()
