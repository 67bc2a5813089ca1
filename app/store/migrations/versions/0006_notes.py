"""The notes in reports."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    for kind in ("network", "experiment"):
        op.create_table(
            f"{kind}_notes",
            sa.Column("subject_id", sa.String(32), sa.ForeignKey(f"{kind}s.id", ondelete="CASCADE"), primary_key=True),
            sa.Column("version", sa.BigInteger, nullable=False),
            sa.Column("author", sa.Text, nullable=False),
            sa.Column("text", sa.Text, nullable=False),
        )
