"""Share links."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _workspace(name: str, index: bool) -> sa.Column[str]:
    return sa.Column(
        name, sa.String(32), sa.ForeignKey("workspaces.id", ondelete="CASCADE"), nullable=False, index=index
    )


def upgrade() -> None:
    op.create_table(
        "shares",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("hash", sa.String(64), nullable=False, unique=True),
        _workspace("workspace_id", index=True),
        sa.Column("source_id", sa.String(32), nullable=False),
        _workspace("kept_workspace_id", index=False),
        sa.Column("kept_network_id", sa.String(32), nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("summary", sa.JSON, nullable=False),
    )
