"""The launcher's own page at the root address."""

import re

from engine.cli.front_page import SLOW_SCRIPTS
from engine.cli.serving import COOKIE


def test_the_front_page_names_scripts_that_are_served_and_sets_the_cookie_once(visitor):
    get, as_page = visitor.page.request.get, {"Accept": "text/html"}
    front = get(visitor.url, headers=as_page)
    assert front.headers["set-cookie"].startswith(f"{COOKIE}=")
    assert COOKIE not in get(visitor.url, headers=as_page).headers.get("set-cookie", "")

    for name in SLOW_SCRIPTS:
        (path,) = set(re.findall(rf'"\./(static/js/{name}\.[^"]+)"', front.text()))
        assert "javascript" in get(f"{visitor.url}/{path}").headers["content-type"]
