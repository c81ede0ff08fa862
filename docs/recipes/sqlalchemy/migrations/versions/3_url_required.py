import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def set_url_nullable(nullable: bool) -> None:
    with op.batch_alter_table("links") as batch:
        batch.drop_column("url_key")
        batch.alter_column("url", existing_type=sa.Text, nullable=nullable)
        batch.add_column(sa.Column("url_key", sa.Text, sa.Computed('canonical_url("url")', persisted=True)))


def upgrade() -> None:
    set_url_nullable(False)


def downgrade() -> None:
    set_url_nullable(True)
