"""Planning a route in a real browser."""

from urllib.parse import parse_qs, urlparse


def asked(visitor):
    return parse_qs(urlparse(visitor.page.url).query)


def test_a_start_by_name_or_click_and_a_dropped_stop_survive_a_reload(visitor):
    page = visitor.page
    visitor.open("routes")
    visitor.choose("Start", "Union Square")
    assert visitor.text().count("Set out from Union Square") == 3

    page.get_by_test_id("stDeckGlJsonChart").click(position={"x": 330, "y": 150})
    page.wait_for_url(lambda _: "," in asked(visitor)["start"][0])
    visitor.settle()
    assert visitor.text().count(f"Set out from {asked(visitor)['start'][0]}") == 3

    first = page.locator(".st-key-route-0 bdi").first.inner_text()
    page.get_by_role("button", name="Edit").first.click()
    visitor.click(page.get_by_role("menuitem", name="Drop"))
    stops = page.locator("bdi").all_inner_texts()
    assert first not in stops

    page.reload()
    visitor.settle()
    assert page.locator("bdi").all_inner_texts() == stops


def test_the_page_fits_a_phone(new_visitor):
    visitor = new_visitor(width=390)
    visitor.open("routes")
    assert "Set out from" in visitor.text()
    assert visitor.page.get_by_test_id("stMain").evaluate("e => e.scrollWidth <= e.clientWidth")
