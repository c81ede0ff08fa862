import subprocess

import canonurl
from django.apps import AppConfig
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate


def load_functions(connection: BaseDatabaseWrapper, **kwargs: object) -> None:
    if connection.vendor == "sqlite":
        canonurl.load(connection.connection)


def maintain_key(using: str, **kwargs: object) -> None:
    """Adds the key's guard, and renews the keys after an upgrade of canonurl."""
    connection = connections[using]
    if connection.vendor != "sqlite" or connection.is_in_memory_db():
        return
    with connection.cursor() as cursor:
        has_key = cursor.execute("SELECT 1 FROM pragma_table_xinfo('links_link') WHERE name = 'url_key'").fetchall()
    if has_key:
        subprocess.run([canonurl.command_path(), "migrate", connection.settings_dict["NAME"], "links_link"], check=True)


class LinksConfig(AppConfig):
    name = "links"

    def ready(self) -> None:
        connection_created.connect(load_functions)
        post_migrate.connect(maintain_key, sender=self)
