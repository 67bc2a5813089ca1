"""Which sheet, and which table on it."""

from app.data.reading.blocks import Block, find_blocks, some_rows, usual
from app.data.reading.grid import UNREADABLE, Grid, extent, filled, listed
from app.data.reading.overrides import Overrides, Question
from app.data.reading.tabulating import NO_ROWS
from app.engine.messages import Message, Refusal, _

MOST_CHOICES = 50
ONE_AFTER_ANOTHER = Message(_("All of them, one after another"))


def _width(grid: Grid, block: Block) -> int:
    return usual(map(extent, some_rows(grid.rows, block.data)))


def table_label(grid: Grid, block: Block, title: str = "") -> Message:
    title = title or grid.quote((block.above or block.data)[0])
    values = {"title": title, "rows": len(block.data), "columns": _width(grid, block)}
    return Message(_("%(title)s (%(rows)s rows, %(columns)s columns)"), values)


def choose_sheet(grids: list[Grid], name: str | None) -> Grid:
    if not grids:
        raise Refusal(NO_ROWS)
    if name is not None:
        for grid in grids:
            if grid.name == name:
                return grid
        raise Refusal(
            _("The file has no sheet “%(name)s”. It has: %(names)s."),
            name=name,
            names=listed([it.name for it in grids]),
        )
    if len(grids) == 1:
        return grids[0]
    tables = [(grid, max(found, key=lambda it: len(it.data))) for grid in grids if (found := find_blocks(grid))]
    # A few lines of notes are no rival to a real table.
    tables = [(grid, block) for grid, block in tables if len(block.data) > (1 if block.has_numbers else 5)] or tables
    if len(tables) > 1:
        raise Question(_("The file has several sheets with data. Which one do you want?")).offering(
            [(table_label(grid, block, grid.name), {"sheet": grid.name}) for grid, block in tables[:MOST_CHOICES]]
        )
    chosen = tables[0][0] if tables else grids[0]
    others = listed([grid.name for grid in grids if grid is not chosen])
    chosen.notes.append(Message(_("Skipped sheets with no table: %(names)s."), {"names": others}))
    return chosen


def _joined(blocks: list[Block]) -> Block:
    skipped = [at for block in blocks for at in block.above + block.skipped][len(blocks[0].above) :]
    return Block(blocks[0].above, [at for block in blocks for at in block.data], skipped, blocks[0].has_numbers)


def choose_block(grid: Grid, overrides: Overrides) -> Block:
    blocks = find_blocks(grid)
    if not blocks:
        raise Refusal(UNREADABLE if sum(filled(row) > 0 for row in grid.rows) > 1 else NO_ROWS)
    if overrides.table is None and len(blocks) == 1:
        return blocks[0]
    joinable = len({_width(grid, block) for block in blocks}) == 1
    if overrides.table == 0 and joinable:
        return _joined(blocks)
    if overrides.table and overrides.table <= len(blocks):
        values = {"number": overrides.table, "count": len(blocks)}
        grid.notes.append(Message(_("This is table %(number)s of the %(count)s in the file."), values))
        return blocks[overrides.table - 1]
    choices = [(table_label(grid, block), {"table": number}) for number, block in enumerate(blocks[:MOST_CHOICES], 1)]
    together = [(ONE_AFTER_ANOTHER, {"table": 0})] if joinable else []
    raise Question(_("The file holds %(count)s tables. Which one do you want?"), count=len(blocks)).offering(
        choices + together
    )
