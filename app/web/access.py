"""The part of Settings that holds the account: devices, tokens, study partners and the password."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Path, Response
from markupsafe import Markup
from pydantic import AfterValidator
from starlette.concurrency import run_in_threadpool

from app.practice import access, partners, passwords
from app.settings import tidy_address
from app.web.addresses import is_own_machine
from app.web.credentials import COOKIE, FEED, device_name, keep_sign_in, origin_of
from app.web.sign_in import Text, with_hashing
from app.web.visit import Here, Visit

router = APIRouter(prefix="/settings/access")
# Asked for when the browser says “localhost”, which would mean something else on another device.
Address = Annotated[Annotated[str, AfterValidator(tidy_address)] | None, Form()]


def _link(visit: Visit, path: str, address: str | None = None) -> str:
    return (visit.site.settings.base_url or address or origin_of(visit.request)) + path


def _panel(visit: Visit, *, sign_in: str = "", address: str | None = None, **news: object) -> Response:
    """`news` is shown this once: a secret that was just made, or that the password has changed."""
    desk, settings = visit.desk, visit.site.settings
    held = access.held(desk)
    return visit.render(
        "access/panel.html",
        account=access.account(desk),
        is_owner=desk.is_owner,
        is_local=settings.is_local,
        needs_address=not (settings.base_url or settings.is_local) and is_own_machine(visit.request.url.netloc),
        address=address or "",
        port=visit.request.url.port or settings.port,
        this_device=access.digest(sign_in or visit.request.cookies.get(COOKIE, "")),
        sign_ins=[key for key in held if key.kind == "sign_in"],
        tokens=[key for key in held if key.kind in access.TOKENS],
        partners=partners.listed(desk),
        lifetime=access.LIFETIME,
        limits=passwords,
        news=news,
    )


@router.get("")
def panel(visit: Here) -> Response:
    return _panel(visit)


@router.post("/device")
def device_code(visit: Here, address: Address = None) -> Response:
    import segno  # slow to import, and seldom used

    link = _link(visit, f"/pair?key={access.device_link(visit.desk)}", address)
    # Dark on light in either theme, since not every camera reads the reverse.
    code = segno.make_qr(link, error="m").svg_inline(omitsize=True, dark="#000", light="#fff")
    return _panel(visit, address=address, device_link=link, code=Markup(code))


@router.post("/tokens")
def new_token(
    visit: Here, kind: Annotated[Literal["api", "feed"], Form()], label: Annotated[str, Form(max_length=60)] = ""
) -> Response:
    secret = access.new_token(visit.desk, kind, label.strip())
    if kind == "feed":
        return _panel(visit, feed=_link(visit, f"{FEED}?token={secret}"))
    return _panel(visit, token=secret, example=_link(visit, "/api/cards"))


@router.post("/keys/{digest}/revoke")
def revoke(visit: Here, digest: str) -> Response:
    access.revoke(visit.desk, digest)
    return _panel(visit)


@router.post("/partners")
def invite(visit: Here, name: Text = "", address: Address = None) -> Response:
    link = _link(visit, f"/welcome?key={partners.invite(visit.desk, name)}", address)
    return _panel(visit, address=address, invitation=link, invited=name)


@router.post("/partners/{learner}/remove")
def remove_partner(visit: Here, learner: Annotated[int, Path(ge=0, lt=2**63)]) -> Response:
    partners.remove(visit.desk, learner)
    return _panel(visit)


@router.post("/password")
async def change_password(visit: Here, present: Text = "", password: Text = "") -> Response:
    secret = await with_hashing(partial(passwords.change, visit.desk, present, password, device_name(visit.request)))
    return keep_sign_in(visit.request, await run_in_threadpool(_panel, visit, sign_in=secret, changed=True), secret)
