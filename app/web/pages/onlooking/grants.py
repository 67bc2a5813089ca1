"""Who may look at another workspace's network. A kind of grant that is listed here has pages at /view/{kind}/{key}."""

from collections.abc import Awaitable, Callable

from app.engine.messages import NotFound, _
from app.lab.replay import Sight
from app.lab.service import Lab
from app.web.language import Language
from app.web.pages.classes import sights

# From the visitor's workspace and the key in the address. It raises NotFound to refuse, and is asked again every few
# seconds while a page is open, so that taking a grant back closes the page.
Grant = Callable[[Lab, str | None, str, Language], Awaitable[Sight]]


async def _share_link(lab: Lab, visitor: str | None, token: str, language: Language) -> Sight:
    return Sight(*await lab.shares.opened_by(token), title=language.say(_("Shared with you")))


GRANTS: dict[str, Grant] = {"shared": _share_link, "work": sights.live_work, "hand-in": sights.handed_in}


async def sight_of(kind: str, lab: Lab, visitor: str | None, key: str, language: Language) -> Sight:
    if kind not in GRANTS:
        raise NotFound(_("There is nothing at this address."))
    return await GRANTS[kind](lab, visitor, key, language)
