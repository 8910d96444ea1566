import json

from click.testing import CliRunner

from engine.cli.check import check

CONTENT = "user,time,lat,lon\nann,2010-06-15T14:00Z,40.7,-74\nbob,=soon,40.7,-74\n"


def test_the_json_report_has_the_promised_fields(write):
    report = json.loads(CliRunner().invoke(check, [str(write(CONTENT)), "--json"]).stdout)
    assert (report["rows_read"], report["rows_kept"], report["users"]) == (2, 1, 1)
    assert report["rejected"] == {"unreadable time": 1}
    assert report["first_time"] == report["last_time"] == "2010-06-15T10:00:00-04:00"
    (city,) = report["cities"]
    assert (city["name"], city["checkins"], city["timezone"]) == ("New York", 1, "America/New_York")


def test_the_plain_report_gives_lines_and_says_what_the_data_lacks(write):
    text = CliRunner().invoke(check, [str(write(CONTENT))]).stdout
    assert "checkins.csv: unreadable time: 1 (line 3)" in text
    assert "Friends' influence" in text.partition("It does not support")[2]


def test_rejected_rows_are_written_without_users_or_formulas_and_over_no_file(write, tmp_path):
    out = tmp_path / "rejected.csv"
    arguments = [str(write(CONTENT)), "--rejected", str(out)]
    CliRunner().invoke(check, arguments)
    assert out.read_text("utf-8-sig").splitlines()[1:] == ["checkins.csv,3,unreadable time,'=soon"]
    assert "Choose another name" in str(CliRunner().invoke(check, arguments).exception)
