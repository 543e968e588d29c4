"""The pages that a stranger may see: sign-in, and the two kinds of one-time link. Only a POST spends a link."""

import asyncio
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import HTMLResponse
from starlette.concurrency import run_in_threadpool

from app.practice import access, passwords
from app.practice.access import SpentLink
from app.practice.errors import Refusal
from app.practice.passwords import TooManyGuesses
from app.web.credentials import COOKIE, device_name, keep_sign_in
from app.web.visit import Here, redirect, site_of

router = APIRouter()
Text = Annotated[str, Form(max_length=1000)]
Return = Annotated[str, Query(alias="next")]
# A path with nothing that a browser could read as another host, or as a way up out of the sub-path.
_OWN_PAGE = re.compile(r"(/(?!\.|%2[eE])[\w.~%-]+)+(\?[!-~]*)?", re.ASCII)
# A hash takes 64 MB. One at a time, on a thread of its own, a flood of guesses cannot crowd out the drill.
_HASHER = ThreadPoolExecutor(1, "passwords")


async def with_hashing(action: Callable[[], str]) -> str:
    return await asyncio.wrap_future(_HASHER.submit(action))


def _page(request: Request, name: str, refusal: Refusal | None = None, /, **context: object) -> Response:
    template = site_of(request).templates.get_template(f"access/{name}.html")
    page = template.render(desk=None, refusal=refusal, limits=passwords, **context)
    if isinstance(refusal, TooManyGuesses):
        return HTMLResponse(page, 429, {"Retry-After": str(refusal.seconds)})
    return HTMLResponse(page, 404 if isinstance(refusal, SpentLink) else 422 if refusal else 200)


def _go_to(request: Request, page: str) -> Response:
    """Only ever to a page of this app."""
    return redirect(request, page if _OWN_PAGE.fullmatch(page) else "/")


@router.get("/sign-in")
def sign_in_page(request: Request, page: Return = "/") -> Response:
    site = site_of(request)
    if not access.is_claimed(site.db):
        return _go_to(request, page) if site.settings.is_local else _page(request, "unclaimed")
    if access.recognise(site.db, "sign_in", request.cookies.get(COOKIE, ""), site.clock()):
        return _go_to(request, page)
    return _page(request, "sign_in", name="", page=page)


@router.post("/sign-in")
async def sign_in(request: Request, name: Text = "", password: Text = "", page: Return = "/") -> Response:
    site = site_of(request)
    try:
        secret = await with_hashing(
            partial(passwords.sign_in, site.db, name, password, device_name(request), site.clock())
        )
    except Refusal as refusal:
        return _page(request, "sign_in", refusal, name=name, page=page)
    return keep_sign_in(request, _go_to(request, page), secret)


@router.get("/signed-in")
def signed_in_again(visit: Here) -> Response:
    """Where a sign-in ends that was opened in a second tab, to leave unsaved work in the first."""
    return visit.render("access/signed_in.html")


@router.post("/sign-out")
def sign_out(visit: Here) -> Response:
    access.revoke(visit.desk, access.digest(visit.request.cookies.get(COOKIE, "")))
    return keep_sign_in(visit.request, visit.redirect("/sign-in"), "")


def _welcome(request: Request, key: str, refusal: Refusal | None = None, name: str | None = None) -> Response:
    site = site_of(request)
    try:
        invited = access.link_holder(site.db, "password_link", key, site.clock())
    except SpentLink as spent:
        return _page(request, "spent", spent, is_for_device=False)
    usual_name = invited.name if invited else passwords.OWNERS_USUAL_NAME
    return _page(request, "welcome", refusal, key=key, is_owner=not invited, name=name or usual_name)


@router.get("/welcome")
def welcome_page(request: Request, key: str = "") -> Response:
    return _welcome(request, key)


@router.post("/welcome")
async def choose_password(request: Request, key: str = "", name: Text = "", password: Text = "") -> Response:
    site = site_of(request)
    try:
        secret = await with_hashing(
            partial(passwords.choose, site.db, key, name, password, device_name(request), site.clock())
        )
    except Refusal as refusal:
        return await run_in_threadpool(_welcome, request, key, refusal, name)
    return keep_sign_in(request, redirect(request, "/"), secret)


@router.get("/pair")
def pair_page(request: Request, key: str = "") -> Response:
    site = site_of(request)
    try:
        return _page(request, "pair", key=key, account=access.link_holder(site.db, "device_link", key, site.clock()))
    except SpentLink as spent:
        return _page(request, "spent", spent, is_for_device=True)


@router.post("/pair")
def pair(request: Request, key: str = "") -> Response:
    site = site_of(request)
    try:
        secret = access.sign_in_by_link(site.db, key, device_name(request), site.clock())
    except SpentLink as spent:
        return _page(request, "spent", spent, is_for_device=True)
    return keep_sign_in(request, redirect(request, "/"), secret)
