import subprocess

import canonurl
from alembic import context
from models import Base, engine


def include_name(name: str | None, kind: str, _parents: object) -> bool:
    """Keeps autogenerate from dropping canonurl's records, and the archive of merged rows."""
    return not (kind == "table" and name is not None and name.startswith("_canonurl_"))


with engine.begin() as connection:
    connection.exec_driver_sql("BEGIN IMMEDIATE")  # sqlite3 begins none for DDL, so a failure would leave half a rebuild
    context.configure(connection, target_metadata=Base.metadata, include_name=include_name, render_as_batch=True)
    migrations = context.get_context()
    before = migrations.get_current_heads()
    context.run_migrations()
    changed = migrations.get_current_heads() != before
    has_key = connection.exec_driver_sql("SELECT 1 FROM pragma_table_xinfo('links') WHERE name = 'url_key'").all()

# A batch operation rebuilds the table without its triggers. This puts the key's guard back.
if changed and has_key:
    subprocess.run([canonurl.command_path(), "migrate", str(engine.url.database), "links"], check=True)
