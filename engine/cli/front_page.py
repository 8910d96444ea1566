"""The page at the root address: Streamlit's own, with a head start on its slowest scripts."""

import json
from functools import cache
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse
from starlette.routing import Route

# Streamlit loads each only once it has such a thing to draw. Those of the first page come first.
SLOW_SCRIPTS = (
    *("DeckGlJsonChart", "DataFrame"),
    *("DateInput", "TimeInput", "NumberInput", "Radio", "MenuButton"),
    *("embed", "ArrowVegaLiteChart", "Slider"),
)
LOAD_WHEN_IDLE = """<script type="module">
for (const script of {}) {{
  await new Promise(window.requestIdleCallback ?? setTimeout);
  await import(script);
}}
</script>"""


def front_routes() -> list[Route]:
    return [Route("/", _front_page), Route("/places", _to_front_page)]


async def _front_page(request: Request) -> HTMLResponse:
    return HTMLResponse(_html(), headers={"Cache-Control": "no-cache"})


def _to_front_page(request: Request) -> RedirectResponse:
    """Streamlit serves its first page at the root only, and calls that page's own name unknown."""
    return RedirectResponse(f"/?{request.url.query}".removesuffix("?"))


@cache
def _html() -> str:
    static = files("streamlit") / "static"
    by_name = {js.name.partition(".")[0]: js.name for js in (static / "static/js").iterdir()}
    scripts = [f"./static/js/{by_name[name]}" for name in SLOW_SCRIPTS if name in by_name]
    page = (static / "index.html").read_text("utf-8")
    return page.replace("</body>", f"{LOAD_WHEN_IDLE.format(json.dumps(scripts))}</body>")
