"""Classes, their assignments, and what is handed in."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_ID, _HASH = sa.String(32), sa.String(64)


def _of(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")


def _roster() -> None:
    op.create_table(
        "classes",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("workspace_id", _ID, _of("workspaces"), nullable=False, index=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("code", _ID, nullable=False, unique=True),
        sa.Column("long_code", _ID, nullable=False, unique=True),
        sa.Column("joining", sa.Boolean, nullable=False),
        sa.Column("joined", sa.BigInteger, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
    )
    op.create_table(
        "seats",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("class_id", _ID, _of("classes"), nullable=False),
        sa.Column("workspace_id", _ID, _of("workspaces"), nullable=False, index=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("name_key", sa.Text, nullable=False),
        sa.Column("number", sa.BigInteger, nullable=False),
        sa.Column("joined_at", sa.Double, nullable=False),
        sa.Column("return_hash", _HASH, unique=True),
        sa.Column("return_until", sa.Double),
        sa.Column("returned_at", sa.Double),
        sa.UniqueConstraint("class_id", "name_key"),
        sa.UniqueConstraint("class_id", "workspace_id"),
    )
    op.create_table(
        "wrong_codes",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("address", _HASH, nullable=False, index=True),
        sa.Column("workspace_id", _ID, nullable=False, index=True),
        sa.Column("at", sa.Double, nullable=False, index=True),
    )
    op.create_table(
        "class_addresses",
        sa.Column("class_id", _ID, _of("classes"), primary_key=True),
        sa.Column("address", _HASH, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
    )


def _frozen_copy() -> list[sa.Column[str]]:
    return [sa.Column("kept_workspace_id", _ID, _of("workspaces"), index=True), sa.Column("kept_network_id", _ID)]


def upgrade() -> None:
    _roster()
    op.create_table(
        "assignments",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("class_id", _ID, _of("classes"), nullable=False, index=True),
        *_frozen_copy(),
        sa.Column("model", sa.String(64)),
        sa.Column("lesson", sa.String(64)),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("instructions", sa.Text, nullable=False),
        sa.Column("terms", sa.JSON, nullable=False),
        sa.Column("own_seeds", sa.Boolean, nullable=False),
        sa.Column("open", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
    )
    op.create_table(
        "works",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("seat_id", _ID, _of("seats"), nullable=False, index=True),
        sa.Column("assignment_id", _ID, _of("assignments"), nullable=False),
        sa.Column("started_at", sa.Double, nullable=False),
        sa.UniqueConstraint("assignment_id", "seat_id"),
    )
    op.create_table(
        "work_networks",
        sa.Column("network_id", _ID, _of("networks"), primary_key=True),
        sa.Column("work_id", _ID, _of("works"), nullable=False, index=True),
    )
    op.create_table(
        "hand_ins",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("work_id", _ID, _of("works"), nullable=False),
        *_frozen_copy(),
        sa.Column("number", sa.BigInteger, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("result", sa.JSON, nullable=False),
        sa.UniqueConstraint("work_id", "number"),
    )
