import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

from engine.export.tables import to_csv, to_csv_file, to_geojson


def read_back(frame):
    return list(csv.reader(io.StringIO(to_csv(frame), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t=1", "\r=1"])
def test_a_formula_stays_text_in_a_cell_or_a_heading(text):
    assert read_back(pd.DataFrame({text: [text]})) == [["'" + text]] * 2


@pytest.mark.parametrize("text", ['a "b", c', "a\nb", "a\r=1", "قلعة 🏰", "-12"])
def test_other_text_comes_back_unchanged(text):
    assert read_back(pd.DataFrame({"name": [text]}))[1:] == [[text]]


def test_numbers_stay_numbers_and_gaps_stay_empty():
    frame = pd.DataFrame({"rank": [1, 2], "lon": [-73.5, np.nan]})
    assert to_csv(frame) == "rank,lon\n1,-73.5\n2,\n"


def test_only_a_download_has_a_byte_order_mark():
    frame = pd.DataFrame({"name": ["Café"]})
    assert to_csv_file(frame) == b"\xef\xbb\xbf" + to_csv(frame).encode()
    assert to_csv(frame).startswith("name")


def test_geojson_has_longitude_first_and_null_for_a_gap():
    frame = pd.DataFrame({"name": ["=1+1"], "lat": [40.5], "lon": [-73.5], "score": [np.nan]})
    (feature,) = json.loads(to_geojson(frame))["features"]
    assert feature["geometry"] == {"type": "Point", "coordinates": [-73.5, 40.5]}
    assert feature["properties"] == {"name": "=1+1", "lat": 40.5, "lon": -73.5, "score": None}
