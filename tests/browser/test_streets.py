import gpxpy

from tests.street_maps import STREET, osm_xml

# A grid of streets over Manhattan south of Central Park.
EASTS, NORTHS = range(-2000, 4001, 200), range(0, 8001, 200)
GRID = [([(east, north) for north in NORTHS], STREET) for east in EASTS] + [
    ([(east, north) for east in EASTS], STREET) for north in NORTHS
]


def test_uploaded_streets_shape_the_route_that_is_taken_along(visitor, tmp_path):
    page = visitor.page
    (tmp_path / "grid.osm").write_text(osm_xml(GRID))
    visitor.open("data")
    visitor.choose("City", "New York")
    uploader = page.get_by_test_id("stFileUploader").filter(has_text="OpenStreetMap extract")
    uploader.locator("input").set_input_files(tmp_path / "grid.osm")
    page.get_by_text("km of streets and paths").wait_for()
    visitor.settle()

    visitor.open("routes?start=40.7359,-73.9911&at=2026-06-13T10:00&hours=3")
    with page.expect_download() as download:
        page.get_by_role("button", name="GPX").first.click()
    document = gpxpy.parse(download.value.path().read_text("utf-8"))
    assert "OpenStreetMap" in document.description
    assert document.get_track_points_no() > 2 * len(document.waypoints)

    link = page.get_by_role("link", name="Start to").first.get_attribute("href")
    assert "origin=40.735900%2C-73.991100" in link
    visitor.click(page.get_by_role("button", name="Scan with a phone"))
    assert page.locator('img[src^="data:image/png"]').first.is_visible()
