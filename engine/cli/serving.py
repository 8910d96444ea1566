"""What the launcher hands to the pages: the data to open with, and a key for each browser."""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

if TYPE_CHECKING:
    from engine.intake import Sources
    from engine.study import Study

COOKIE = "saunter_browser"


class Served:
    """The data named on the command line. None when Streamlit was started directly."""

    data: ClassVar[tuple[Sources, Study] | None] = None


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
class PageHeaders:
    """Gives each browser a key, under which its upload survives a reload, and scripts to preload.

    Only a page gets them: a proxy may cache scripts and images for everybody.
    """

    app: ASGIApp
    scripts: Sequence[str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for script in self.scripts:
                    headers.append("Link", f"<{script}>; rel=modulepreload")
                if COOKIE not in HTTPConnection(scope).cookies:
                    key = f"{COOKIE}={secrets.token_urlsafe()}"
                    headers.append("Set-Cookie", f"{key}; Path=/; HttpOnly; SameSite=Lax")
            await send(message)

        await self.app(scope, receive, send_with_headers if _is_page(scope) else send)


def _is_page(scope: Scope) -> bool:
    return scope["type"] == "http" and "text/html" in Headers(scope=scope).get("accept", "")
