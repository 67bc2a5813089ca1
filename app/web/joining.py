"""Where a request comes from, and the address and QR code that lead to a class."""

import io
from typing import Annotated

from fastapi import Depends, Request

from app.lab.classes.roster import Class
from app.store.workspaces import token_hash
from app.web.limits import address_of
from app.web.templating import root_of


async def _address(request: Request) -> str:
    return token_hash(address_of(request))


Address = Annotated[str, Depends(_address)]


def join_page(request: Request) -> str:
    return f"{request.url.scheme}://{request.url.netloc}{root_of(request)}/join"


def join_link(request: Request, taught: Class) -> str:
    return f"{join_page(request)}/{taught.long_code}"


def qr_code(link: str) -> bytes:
    """SVG. Dark on light in either theme, since not every camera reads the reverse."""
    import segno

    file = io.BytesIO()
    segno.make_qr(link, error="m").save(file, kind="svg", light="#fff", omitsize=True)
    return file.getvalue()
