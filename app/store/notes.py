"""What a student writes in the report of a network or of an experiment. It goes when its subject does."""

from typing import Any, Literal

from sqlalchemy import BigInteger, Column, Engine, ForeignKey, Row, String, Table, Text, insert, select, update
from sqlalchemy.exc import IntegrityError

from app.store.experiments import experiments
from app.store.tables import metadata, networks

Kind = Literal["network", "experiment"]
_SUBJECTS = {"network": networks, "experiment": experiments}
_NOTES = {
    kind: Table(
        f"{kind}_notes",
        metadata,
        Column("subject_id", String(32), ForeignKey(subjects.c.id, ondelete="CASCADE"), primary_key=True),
        Column("version", BigInteger, nullable=False),
        Column("author", Text, nullable=False),
        Column("text", Text, nullable=False),
    )
    for kind, subjects in _SUBJECTS.items()
}


class NoteStore:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def read(self, workspace: str, kind: Kind, subject_id: str) -> Row[Any] | None:
        """None if the workspace has no such subject; a row of nulls if the subject has no notes."""
        notes, subjects = _NOTES[kind], _SUBJECTS[kind]
        query = select(notes).select_from(subjects.outerjoin(notes))
        with self._engine.connect() as connection:
            return connection.execute(
                query.where(subjects.c.id == subject_id, subjects.c.workspace_id == workspace)
            ).first()

    def write(self, kind: Kind, subject_id: str, over: int, author: str, text: str) -> bool:
        """False if the stored version is no longer `over`, where 0 is none."""
        notes, written = _NOTES[kind], {"version": over + 1, "author": author, "text": text}
        try:
            with self._engine.begin() as connection:
                if not over:
                    connection.execute(insert(notes), written | {"subject_id": subject_id})
                    return True
                change = update(notes).filter_by(subject_id=subject_id, version=over).values(written)
                return connection.execute(change).rowcount == 1
        except IntegrityError:
            return False
