"""The schema. Every change here needs a migration."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
)

metadata = MetaData()


def _owner(table: str, name: str, **options: Any) -> Column[str]:
    return Column(name, String(32), ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=False, **options)


workspaces = Table(
    "workspaces",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("created_at", Double, nullable=False),
)

tokens = Table(
    "tokens",
    metadata,
    Column("hash", String(64), primary_key=True),
    _owner("workspaces", "workspace_id", index=True),
)

datasets = Table(
    "datasets",
    metadata,
    Column("id", String(32), primary_key=True),
    _owner("workspaces", "workspace_id", index=True),
    Column("inline", Boolean, nullable=False),  # came inside a recipe, and goes with its last network
    Column("name", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("summary", JSON, nullable=False),  # all but the cells
    Column("document", JSON, nullable=False),
    Column("arrays", LargeBinary, nullable=False),
)

networks = Table(
    "networks",
    metadata,
    Column("id", String(32), primary_key=True),
    _owner("workspaces", "workspace_id"),
    Column("dataset_id", String(32), ForeignKey("datasets.id"), index=True),
    Column("name", Text, nullable=False),
    Column("version", BigInteger, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("updated_at", Double, nullable=False),
    Column("lease_until", Double, nullable=False),
    Column("summary", JSON, nullable=False),  # what a list shows
    Column("document", JSON, nullable=False),
    Column("arrays", LargeBinary, nullable=False),
    Index("ix_networks_workspace_id_created_at", "workspace_id", "created_at"),
)

# These two are apart from their network's row, which is rewritten at every step.
curves = Table(
    "curves",
    metadata,
    _owner("networks", "network_id", primary_key=True),
    Column("arrays", LargeBinary, nullable=False),
)

change_logs = Table(
    "change_logs",
    metadata,
    _owner("networks", "network_id", primary_key=True),
    Column("edition", String(32), nullable=False),  # new whenever the document is
    Column("document", JSON, nullable=False),
)

checkpoints = Table(
    "checkpoints",
    metadata,
    _owner("networks", "network_id", primary_key=True),
    Column("id", String(32), primary_key=True),
    Column("document", JSON, nullable=False),
    Column("arrays", LargeBinary, nullable=False),
)
