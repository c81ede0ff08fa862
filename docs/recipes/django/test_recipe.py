"""Runs Django's own commands on a copy of this project, whose first migration has no key yet."""

import contextlib
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import canonurl

REQUESTS = """
from django.forms import modelform_factory
from django.test import Client
from links.models import Link

def post(url):
    response = Client().post("/links", {"url": url})
    return response.status_code, response.json()["id"]

assert post("https://Example.com/Post/?utm_source=tw") == (201, 1)
assert post("example.com/Post/") == (200, 1)
assert post("no URL") == (201, 2)
assert post("none either") == (201, 3)

Form = modelform_factory(Link, fields=["url"])
assert Form({"url": "https://example.com/Post#top"}).errors == {"url": ["This page is already saved."]}
assert Form({"url": "https://example.com/Post#top"}, instance=Link.objects.get(pk=1)).save().pk == 1

Link.objects.bulk_create([Link(url="example.com/Post"), Link(url="example.com/new")], ignore_conflicts=True)
assert Link.objects.count() == 4
"""


class Recipe(unittest.TestCase):
    def setUp(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        shutil.copytree(Path(__file__).parent, folder, dirs_exist_ok=True)
        self.enterContext(contextlib.chdir(folder))
        self.manage("migrate")
        self.manage("makemigrations")

    def manage(self, *args, succeeds=True):
        env = os.environ | {"DJANGO_SETTINGS_MODULE": "settings"}
        done = subprocess.run([sys.executable, "-m", "django", *args], env=env, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode == 0, succeeds, done.stdout + done.stderr)
        return done.stderr

    def command(self, *args):
        subprocess.run([canonurl.command_path(), *args], check=True)

    def sql(self, query):
        with contextlib.closing(sqlite3.connect("app.db", isolation_level=None)) as db:
            return db.execute(query).fetchall()

    def test_a_duplicate_is_no_server_error(self):
        self.manage("migrate")
        self.manage("shell", "-c", REQUESTS)

    def test_duplicates_are_merged_before_the_migration(self):
        self.sql("INSERT INTO links_link (url) VALUES ('https://a.com/x'), ('A.com/x/'), ('https://a.com/y')")
        self.assertIn("UNIQUE constraint failed", self.manage("migrate", succeeds=False))
        self.command("merge", "app.db", "links_link", "--keep", "first")
        self.manage("migrate")
        self.assertEqual(self.sql("SELECT id, url_key FROM links_link"), [(1, "https://a.com/x"), (3, "https://a.com/y")])
        self.command("check", "app.db")

    def test_key_and_guard_outlive_a_rebuild_of_the_table(self):
        self.sql("INSERT INTO links_link (url) VALUES ('A.com/x/')")
        self.manage("migrate")
        models = Path("links/models.py")
        models.write_text(models.read_text() + '\n    title = models.TextField(default="")\n')
        self.manage("makemigrations")
        self.manage("migrate")
        self.assertEqual(self.sql("SELECT url_key, title FROM links_link"), [("https://a.com/x", "")])
        self.assertEqual(self.sql("SELECT count(*) FROM sqlite_schema WHERE type = 'trigger'"), [(1,)])
        self.command("check", "app.db")

    def test_migrating_back_removes_the_key(self):
        self.manage("migrate")
        self.manage("migrate", "links", "0001")
        self.sql("INSERT INTO links_link (url) VALUES ('a.com'), ('a.com')")
        self.assertEqual(self.sql("SELECT * FROM links_link"), [(1, "a.com"), (2, "a.com")])
