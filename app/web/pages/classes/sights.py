"""What the read-only lab may show of a class: a student's work to the lecturer, and a hand-in to them both."""

from app.engine.messages import Message, NotFound, _
from app.lab.replay import Sight
from app.lab.service import Lab
from app.web.language import Language


async def live_work(lab: Lab, visitor: str | None, work_id: str, language: Language) -> Sight:
    assignment, place = await lab.classes.work.of_student(visitor, work_id)
    if place.network_id is None:
        raise NotFound(_("%(name)s has no network for this assignment at present."), name=place.name)
    back = language.say(_("Back to the wall")), f"/assignments/{assignment.id}/wall"
    return Sight(place.workspace, place.network_id, place.name, live=True, back=back)


async def handed_in(lab: Lab, visitor: str | None, hand_in_id: str, language: Language) -> Sight:
    assignment, hand_in = await lab.classes.work.handed_in(visitor, hand_in_id)
    facts = {"name": hand_in.student, "number": hand_in.number, "edits": (hand_in.network or {}).get("hand_edits")}
    text = _("%(name)s, hand-in %(number)s")
    if facts["edits"]:
        text = _("%(name)s, hand-in %(number)s. Edits of weights by hand: %(edits)s")
    back = language.say(_("Back to the assignment")), f"/assignments/{assignment.id}"
    return Sight(*hand_in.frozen(), language.say(Message(text, facts)), back=back)
