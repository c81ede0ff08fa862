"""The Datasette plugin: every connection gets the SQL functions."""

import sqlite3

from datasette import hookimpl

import canonurl


@hookimpl
def prepare_connection(conn: sqlite3.Connection) -> None:
    canonurl.load(conn)
