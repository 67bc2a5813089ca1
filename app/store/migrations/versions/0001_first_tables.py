"""Workspaces, their tokens, data sets and networks."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _id() -> sa.Column[str]:
    return sa.Column("id", sa.String(32), primary_key=True)


def _owner(table: str, name: str, **options: Any) -> sa.Column[str]:
    return sa.Column(name, sa.String(32), sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=False, **options)


def _required(**kinds: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]


def upgrade() -> None:
    op.create_table("workspaces", _id(), *_required(created_at=sa.Double))
    op.create_table(
        "tokens",
        sa.Column("hash", sa.String(64), primary_key=True),
        _owner("workspaces", "workspace_id", index=True),
    )
    op.create_table(
        "datasets",
        _id(),
        _owner("workspaces", "workspace_id", index=True),
        *_required(inline=sa.Boolean, name=sa.Text, created_at=sa.Double, summary=sa.JSON),
        *_required(document=sa.JSON, arrays=sa.LargeBinary),
    )
    op.create_table(
        "networks",
        _id(),
        _owner("workspaces", "workspace_id"),
        sa.Column("dataset_id", sa.String(32), sa.ForeignKey("datasets.id"), index=True),
        *_required(name=sa.Text, version=sa.BigInteger, created_at=sa.Double, updated_at=sa.Double),
        *_required(lease_until=sa.Double, summary=sa.JSON, document=sa.JSON, arrays=sa.LargeBinary),
        sa.Index("ix_networks_workspace_id_created_at", "workspace_id", "created_at"),
    )
    op.create_table("curves", _owner("networks", "network_id", primary_key=True), *_required(arrays=sa.LargeBinary))
    op.create_table(
        "change_logs",
        _owner("networks", "network_id", primary_key=True),
        *_required(edition=sa.String(32), document=sa.JSON),
    )
    op.create_table(
        "checkpoints",
        _owner("networks", "network_id", primary_key=True),
        _id(),
        *_required(document=sa.JSON, arrays=sa.LargeBinary),
    )
