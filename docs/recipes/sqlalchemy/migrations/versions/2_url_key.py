import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    with op.batch_alter_table("links", recreate="always") as batch:
        batch.add_column(sa.Column("url_key", sa.Text, sa.Computed('canonical_url("url")', persisted=True)))
        batch.create_index("links_url_key", ["url_key"], unique=True)


def downgrade() -> None:
    with op.batch_alter_table("links", recreate="always") as batch:
        batch.drop_index("links_url_key")
        batch.drop_column("url_key")
