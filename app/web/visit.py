"""One request from one learner, and the ways to answer it."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from app.practice.desk import Desk
from app.web.site import Site


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


def is_htmx(request: Request) -> bool:
    return "HX-Request" in request.headers


def redirect(request: Request, path: str) -> Response:
    url = site_of(request).settings.prefix + path
    return Response(headers={"HX-Redirect": url}) if is_htmx(request) else RedirectResponse(url, 303)


@dataclass(frozen=True)
class Visit:
    request: Request
    site: Site
    desk: Desk

    @property
    def is_htmx(self) -> bool:
        return is_htmx(self.request)

    @property
    def wants_whole_page(self) -> bool:
        return self.request.headers.get("HX-Request-Type") == "full" or not self.is_htmx

    def render(self, template: str, /, **context: object) -> HTMLResponse:
        return HTMLResponse(self.site.templates.get_template(template).render(desk=self.desk, **context))

    def redirect(self, path: str) -> Response:
        return redirect(self.request, path)


async def _visit(request: Request) -> Visit:
    site = site_of(request)
    return Visit(request, site, site.desk(request.state.learner))


Here = Annotated[Visit, Depends(_visit)]
