"""Experiments, their plans and their trials."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def _experiment() -> sa.Column[str]:
    owner = sa.ForeignKey("experiments.id", ondelete="CASCADE")
    return sa.Column("experiment_id", sa.String(32), owner, primary_key=True)


def _required(**kinds: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]


def upgrade() -> None:
    op.create_table(
        "experiments",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("workspace_id", sa.String(32), sa.ForeignKey("workspaces.id", ondelete="CASCADE"), nullable=False),
        sa.Column("dataset_id", sa.String(32), sa.ForeignKey("datasets.id"), index=True),
        sa.Column("status", sa.String(16), nullable=False, index=True),
        sa.Column("failure", sa.String(16)),
        *_required(name=sa.Text, created_at=sa.Double, lease_holder=sa.String(32), lease_until=sa.Double),
        *_required(done=sa.BigInteger, under_way=sa.Double, seconds=sa.Double, success=sa.JSON, summary=sa.JSON),
        sa.Index("ix_experiments_workspace_id_created_at", "workspace_id", "created_at"),
    )
    op.create_table("experiment_plans", _experiment(), *_required(document=sa.JSON, arrays=sa.LargeBinary))
    op.create_table(
        "trials",
        _experiment(),
        sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
        *_required(summary=sa.JSON, curve=sa.LargeBinary, document=sa.JSON, arrays=sa.LargeBinary),
    )
