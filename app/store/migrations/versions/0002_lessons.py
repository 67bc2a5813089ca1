"""Progress in lessons."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _keys(last: str) -> list[sa.Column[str]]:
    owner = sa.ForeignKey("workspaces.id", ondelete="CASCADE")
    names = (sa.Column(name, sa.String(40), primary_key=True) for name in ("lesson", last))
    return [sa.Column("workspace_id", sa.String(32), owner, primary_key=True), *names]


def upgrade() -> None:
    op.create_table(
        "lesson_tasks",
        *_keys("task"),
        sa.Column("attempts", sa.BigInteger, nullable=False),
        sa.Column("done_at", sa.Double),
        sa.Column("answer", sa.Double),
    )
    network = sa.ForeignKey("networks.id", ondelete="CASCADE")
    op.create_table(
        "lesson_networks", *_keys("part"), sa.Column("network_id", sa.String(32), network, nullable=False, index=True)
    )
