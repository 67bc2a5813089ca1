"""The parts of classes, as one object."""

from sqlalchemy import Engine

from app.figures.sheet import Sheet
from app.lab.classes.assignments import Assignments
from app.lab.classes.codes import Gate
from app.lab.classes.marks import assignment_marks, class_marks
from app.lab.classes.roster import Class, Roster
from app.lab.classes.work import Work
from app.lab.data import Shelf
from app.lab.lessons.service import Lessons
from app.lab.networks import Networks
from app.lab.threads import Threads
from app.store.class_work import WorkStore
from app.store.classes import ClassStore
from app.store.workspaces import WorkspaceStore
from app.store.wrong_codes import WrongCodes


class Classes:
    def __init__(self, database: Engine, networks: Networks, lessons: Lessons, shelf: Shelf, threads: Threads) -> None:
        self.roster = Roster(ClassStore(database), Gate(WrongCodes(database)), networks, threads)
        self.assignments = Assignments(
            WorkStore(database), self.roster, WorkspaceStore(database), networks, lessons, shelf, threads
        )
        self.work = Work(self.assignments)

    async def marks(self, of_class: Class) -> list[Sheet]:
        """The whole class on one sheet, and then each assignment."""
        students = await self.roster.students(of_class)
        sheets = [
            assignment_marks(assignment, await self.work.everybody(assignment, students))
            for assignment in await self.assignments.of_class(of_class)
        ]
        return [class_marks([student.name for student in students], sheets), *sheets]
