"""How much each workspace stores. It is read off the schema's foreign keys, so a new table counts unasked.

A row belongs to the workspace in its `workspace_id`, or else to the owner of the first row that it cannot be
without. A workspace named in a `kept_workspace_id` holds frozen copies, and counts as part of that row's.
"""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from sqlalchemy import (
    JSON,
    BindParameter,
    Column,
    ColumnElement,
    Connection,
    FromClause,
    LargeBinary,
    MetaData,
    Table,
    Text,
    bindparam,
    delete,
    func,
    literal,
    select,
    union_all,
)

ROW_BYTES = 250  # its keys and numbers, and its entries in indexes
KEPT = "kept_workspace_id"


class Account(NamedTuple):
    workspace: str
    size: int
    written_at: float


class _Way(NamedTuple):
    """From a table to the workspaces that own its rows."""

    link: Column[Any]  # the table's own column that it starts from
    joined: FromClause
    owner: Column[Any]


def _way(table: Table) -> _Way | None:
    if table.name == "workspaces":
        return _Way(table.c.id, table, table.c.id)
    if "workspace_id" in table.c and table.c.workspace_id.foreign_keys:
        return _Way(table.c.workspace_id, table, table.c.workspace_id)
    for column in table.c:
        for key in () if column.nullable else column.foreign_keys:
            if way := _way(key.column.table):
                return _Way(column, way.joined.join(table, column == key.column), way.owner)
    return None


class Usage:
    def __init__(self, connection: Connection) -> None:
        self._schema, self._is_sqlite = MetaData(), connection.dialect.name == "sqlite"
        self._schema.reflect(connection)
        self.ways = {table.name: way for table in self._schema.sorted_tables if (way := _way(table))}
        wanted: BindParameter[Any] = bindparam("workspaces", expanding=True)
        self._of_some = union_all(
            *(
                select(self._size(way.link.table)).select_from(way.joined).where(way.owner.in_(wanted))
                for way in self.ways.values()
            )
        )

    def _size(self, table: Table) -> ColumnElement[Any]:
        # Neither function reads a large array to tell its size.
        measure = func.length if self._is_sqlite else func.pg_column_size
        sizes = [func.coalesce(measure(it), 0) for it in table.c if isinstance(it.type, JSON | LargeBinary | Text)]
        return func.coalesce(func.sum(sum(sizes, literal(ROW_BYTES))), 0)

    def _kept(self, connection: Connection, workspaces: Collection[str] | None) -> Iterator[tuple[str, str]]:
        """Each workspace that another keeps, with that other."""
        for way in self.ways.values():
            if KEPT in way.link.table.c:
                query = select(way.link.table.c[KEPT], way.owner).select_from(way.joined)
                query = query if workspaces is None else query.where(way.owner.in_(workspaces))
                yield from ((kept, keeper) for kept, keeper in connection.execute(query) if kept)

    def owner(self, connection: Connection, table: str, link: str) -> str | None:
        """Of a row that does not name its workspace, by the row that it hangs on."""
        (key,) = self.ways[table].link.foreign_keys
        way = self.ways[key.column.table.name]
        workspace: str | None = connection.scalar(select(way.owner).select_from(way.joined).where(key.column == link))
        return workspace

    def of(self, connection: Connection, workspace: str) -> int:
        with_kept = [workspace, *dict(self._kept(connection, [workspace]))]
        return int(sum(connection.scalars(self._of_some, {"workspaces": with_kept})))

    def total(self, connection: Connection) -> int:
        if self._is_sqlite:
            pages = "SELECT (page_count - freelist_count) * page_size"
            pragmas = "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
            return int(connection.exec_driver_sql(f"{pages} {pragmas}").scalar_one())
        # PostgreSQL's files do not shrink when rows are deleted, so their size would leave a full server full.
        sizes = [select(self._size(table)).select_from(table) for table in self._schema.tables.values()]
        return int(sum(connection.scalars(union_all(*sizes))))

    def accounts(self, connection: Connection) -> list[Account]:
        """Every workspace, the largest first."""
        keepers, found = dict(self._kept(connection, None)), dict[str, Account]()
        for link, joined, owner in self.ways.values():
            times = [func.max(column) for column in link.table.c if column.name.endswith("_at")]
            query = select(owner, self._size(link.table), *times).select_from(joined).group_by(owner)
            for own, size, *written in connection.execute(query):
                workspace = keepers.get(own, own)
                before = found.get(workspace, Account(workspace, 0, 0))
                latest = max(filter(None, [before.written_at, *written]), default=0)
                found[workspace] = Account(workspace, before.size + int(size), latest)
        return sorted(found.values(), key=lambda account: -account.size)

    def delete(self, connection: Connection, workspace: str) -> None:
        """With all that it holds, and the frozen copies that nothing keeps any longer."""
        kept = dict(self._kept(connection, None)).keys()
        self._delete(connection, [workspace])
        self._delete(connection, list(kept - dict(self._kept(connection, None)).keys()))

    def _delete(self, connection: Connection, workspaces: list[str]) -> None:
        # Table by table, since a data set may go only after what trains on it.
        for way in reversed(self.ways.values()):
            if way.link is way.owner:
                connection.execute(delete(way.link.table).where(way.owner.in_(workspaces)))
