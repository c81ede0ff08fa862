"""Runs Alembic's own commands on a copy of this project."""

import contextlib
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import canonurl

SAVES = """
from sqlalchemy.orm import Session
from models import engine, save_link

with Session(engine) as session:
    urls = ["https://Example.com/Post/?utm_source=tw", "example.com/new", "example.com/Post/", "no URL", "none either"]
    links = [save_link(session, url) for url in urls]
    assert [link.id for link in links] == [1, 2, 1, 3, 4]
    assert links[2].url_key == "https://example.com/Post"
"""


class Recipe(unittest.TestCase):
    def setUp(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        shutil.copytree(Path(__file__).parent, folder, dirs_exist_ok=True)
        self.enterContext(contextlib.chdir(folder))
        self.alembic("upgrade", "1")

    def call(self, *args, succeeds=True):
        done = subprocess.run(args, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode == 0, succeeds, done.stdout + done.stderr)
        return done.stderr

    def alembic(self, *args, succeeds=True):
        return self.call(sys.executable, "-m", "alembic", *args, succeeds=succeeds)

    def sql(self, query):
        with contextlib.closing(sqlite3.connect("app.db", isolation_level=None)) as db:
            return db.execute(query).fetchall()

    def add_duplicates(self):
        self.sql("INSERT INTO links (url) VALUES ('https://a.com/x'), ('A.com/x/'), ('https://a.com/y')")

    def assert_keyed_and_autogenerate_is_quiet(self):
        self.assertEqual(self.sql("SELECT id, url_key FROM links"), [(1, "https://a.com/x"), (3, "https://a.com/y")])
        self.assertEqual(self.sql("SELECT count(*) FROM sqlite_schema WHERE type = 'trigger'"), [(1,)])
        self.call(canonurl.command_path(), "check", "app.db")
        self.alembic("check")

    def test_a_duplicate_gives_the_old_row(self):
        self.alembic("upgrade", "head")
        self.call(sys.executable, "-c", SAVES)

    def test_key_added_by_a_revision(self):
        self.add_duplicates()
        self.assertIn("UNIQUE constraint failed", self.alembic("upgrade", "head", succeeds=False))
        self.call(canonurl.command_path(), "merge", "app.db", "links", "--keep", "first")
        self.alembic("upgrade", "head")
        self.assert_keyed_and_autogenerate_is_quiet()

    def test_key_added_by_the_command(self):
        self.add_duplicates()
        self.call(canonurl.command_path(), "migrate", "app.db", "links", "--keep", "first")
        self.alembic("stamp", "2")
        self.alembic("upgrade", "head")
        self.assert_keyed_and_autogenerate_is_quiet()

    def test_downgrade_removes_the_key(self):
        self.alembic("upgrade", "head")
        self.alembic("downgrade", "1")
        self.add_duplicates()
        self.assertEqual(self.sql("SELECT * FROM links WHERE id = 2"), [(2, "A.com/x/")])
