"""The tables of classes. Every change here needs a migration."""

from typing import Any

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, ForeignKey, String, Table, Text, UniqueConstraint

from app.store.tables import metadata


def _id() -> Column[str]:
    return Column("id", String(32), primary_key=True)


def _of(table: str, name: str, nullable: bool = False, **options: Any) -> Column[str]:
    return Column(name, String(32), ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=nullable, **options)


def _frozen_copy() -> list[Column[str]]:
    """A network alone in a workspace that no token opens."""
    return [_of("workspaces", "kept_workspace_id", nullable=True, index=True), Column("kept_network_id", String(32))]


classes = Table(
    "classes",
    metadata,
    _id(),
    _of("workspaces", "workspace_id", index=True),  # the lecturer's
    Column("name", Text, nullable=False),
    Column("code", String(32), nullable=False, unique=True),
    Column("long_code", String(32), nullable=False, unique=True),
    Column("joining", Boolean, nullable=False),
    Column("joined", BigInteger, nullable=False),  # ever, so that no seat's number is used twice
    Column("created_at", Double, nullable=False),
)

seats = Table(
    "seats",
    metadata,
    _id(),
    _of("classes", "class_id"),
    _of("workspaces", "workspace_id", index=True),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False),  # the same for names that look alike
    Column("number", BigInteger, nullable=False),
    Column("joined_at", Double, nullable=False),
    Column("return_hash", String(64), unique=True),
    Column("return_until", Double),
    Column("returned_at", Double),
    UniqueConstraint("class_id", "name_key"),
    UniqueConstraint("class_id", "workspace_id"),
)

assignments = Table(
    "assignments",
    metadata,
    _id(),
    _of("classes", "class_id", index=True),
    *_frozen_copy(),  # which students start from
    Column("model", String(64)),
    Column("lesson", String(64)),
    Column("title", Text, nullable=False),
    Column("instructions", Text, nullable=False),
    Column("terms", JSON, nullable=False),  # locks and goals, which never change
    Column("own_seeds", Boolean, nullable=False),
    Column("open", Boolean, nullable=False),
    Column("created_at", Double, nullable=False),
)

# One student's work on one assignment.
works = Table(
    "works",
    metadata,
    _id(),
    _of("seats", "seat_id", index=True),
    _of("assignments", "assignment_id"),
    Column("started_at", Double, nullable=False),
    UniqueConstraint("assignment_id", "seat_id"),
)

# The only networks of a student's that the lecturer sees, and the only ones with locks.
work_networks = Table(
    "work_networks", metadata, _of("networks", "network_id", primary_key=True), _of("works", "work_id", index=True)
)

hand_ins = Table(
    "hand_ins",
    metadata,
    _id(),
    _of("works", "work_id"),
    *_frozen_copy(),
    Column("number", BigInteger, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("result", JSON, nullable=False),
    UniqueConstraint("work_id", "number"),
)

wrong_codes = Table(
    "wrong_codes",
    metadata,
    _id(),
    Column("address", String(64), nullable=False, index=True),
    Column("workspace_id", String(32), nullable=False, index=True),
    Column("at", Double, nullable=False, index=True),
)

# Where and when a class last met: its code is known there, so there is nothing to guess.
class_addresses = Table(
    "class_addresses",
    metadata,
    _of("classes", "class_id", primary_key=True),
    Column("address", String(64), primary_key=True),
    Column("at", Double, nullable=False),
)
