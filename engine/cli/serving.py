"""What the launcher hands to the pages: the data to open with, and a key for each browser."""

from __future__ import annotations

import asyncio
import secrets
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from threading import Event
from typing import TYPE_CHECKING, ClassVar

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

if TYPE_CHECKING:
    from engine.intake import Sources
    from engine.study import Study

COOKIE = "saunter_browser"


class Served:
    """What all browsers share.

    Attributes:
        data: what the command line named. None when Streamlit was started directly.
        background: does one job at a time, each of which should stop once `closing` is set.
    """

    data: ClassVar[tuple[Sources, Study] | None] = None
    background: ClassVar = ThreadPoolExecutor(1)
    closing: ClassVar = Event()


@dataclass(frozen=True)
class AfterLoading:
    """Lets the browser fetch its scripts while the data loads, but holds the pages back."""

    app: ASGIApp
    loading: Future[None]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await asyncio.wrap_future(self.loading)
        await self.app(scope, receive, send)


@dataclass(frozen=True)
class BrowserCookie:
    """Gives each browser a random key, under which its upload survives a reload."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{COOKIE}={secrets.token_urlsafe()}; Path=/; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("Set-Cookie", cookie)
            await send(message)

        await self.app(scope, receive, send_with_cookie if _is_first_page(scope) else send)


def _is_first_page(scope: Scope) -> bool:
    """Only a page gets the cookie: a proxy may cache scripts and images for everybody."""
    if scope["type"] != "http":
        return False
    request = HTTPConnection(scope)
    return COOKIE not in request.cookies and "text/html" in request.headers.get("accept", "")
