SECOND_ROW = {"x": 60, "y": 88}
ROWS = "".join(
    f"u{n},2010-06-{day} 10:00,{position}\n"
    for day, position in ((15, "51.508,-0.128"), (16, "51.5,-0.12"), (20, "48.857,2.352"))
    for n in range(6)
)
CHECKINS = f"user,time,lat,lon\n{ROWS}x,soon,51.5,-0.12\n"


def test_an_upload_is_read_survives_a_reload_and_stays_in_its_browser(new_visitor):
    owner = new_visitor()
    page = owner.page
    owner.open("data")
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": CHECKINS.encode()}
    page.locator("input[type=file]").first.set_input_files(file)
    owner.click(page.get_by_role("button", name="Load these files"))
    page.get_by_text("Now studying London").wait_for()

    with page.expect_download() as download:
        page.get_by_role("button", name="Download the rejected rows").click()
    assert "mine.csv,20,unreadable time,soon" in download.value.path().read_text("utf-8-sig")

    cities = page.get_by_test_id("stDataFrame").first
    cities.hover(position=SECOND_ROW)
    cities.click(position=SECOND_ROW, delay=100)
    page.get_by_text("Now studying Paris").wait_for()
    owner.open("data")
    page.get_by_text("Now studying Paris").wait_for()

    stranger = new_visitor()
    stranger.open("data")
    stranger.page.get_by_text("Now studying San Francisco").wait_for()
    assert "mine.csv" not in stranger.text()
