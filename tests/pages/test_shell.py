import pytest

from pages.shared.text import literal, map_literal, message


def test_the_chosen_city_holds_on_other_pages(open_page):
    app = open_page("data")
    app.sidebar.selectbox(key="city_choice").select("New York").run()
    app.switch_page("pages/places.py").run()
    assert app.session_state["workspace"].study.city.name == "New York"


def test_a_link_opens_its_city(open_page):
    app = open_page("places", city="New York")
    assert app.sidebar.selectbox(key="city_choice").value == "New York"


def test_a_link_to_an_unknown_city_says_so_and_keeps_the_data(open_page):
    app = open_page("places", city="Atlantis")
    assert "Atlantis" in app.error[0].value
    assert app.sidebar.selectbox(key="city_choice").value == "San Francisco"


def test_a_link_cannot_lower_the_privacy_threshold(open_page):
    app = open_page("places", **{"privacy.min_visitors": "1", "min_visitors": "1"})
    assert app.session_state["workspace"].study.city.privacy.min_visitors == 5


@pytest.mark.parametrize(
    ("text", "expected"),
    [("**a**", r"\*\*a\*\*"), ("![](x)", r"\!\[\]\(x\)"), ("a\n# b", r"a \# b"), ("مقهى", "مقهى")],
)
def test_markdown_is_escaped(text, expected):
    assert literal(text) == expected


def test_a_name_cannot_start_a_map_expression():
    assert not map_literal("@@=lat").startswith("@@")
    assert map_literal("Pier 39") == "Pier 39"


def test_a_message_names_the_control_and_not_the_flag():
    said = message("visits.csv is unclear. Choose with --set places.clusters=90.")
    assert said == literal("visits.csv is unclear. Choose with “Cluster count”: 90.")
