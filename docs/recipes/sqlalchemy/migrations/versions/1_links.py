import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table("links", sa.Column("id", sa.Integer, primary_key=True), sa.Column("url", sa.Text))


def downgrade() -> None:
    op.drop_table("links")
