"""The checks that a row of check-ins must pass."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.intake import cells as read
from engine.intake.checked import Checked, Fault, Plan, sift
from engine.intake.columns import Columns, place_columns
from engine.intake.dates import settle_order
from engine.intake.grid import cell_of
from engine.intake.positions import (
    is_on_earth,
    is_placeholder,
    look_swapped,
    parse_positions,
    refuse_projected,
    swapped,
)
from engine.intake.sheet import Sheet
from engine.intake.times import Times, are_times_of_day, in_zones, is_plausible, parse_times
from engine.intake.unclear import ColumnError
from engine.settings.intake import DateOrder, IntakeSettings

MOST_VISITS_IN_A_ROW = 1_000_000
MINUTES_IN = {"seconds": 1 / 60, "minutes": 1.0, "hours": 60.0}
UNIT_IN_NAME = {"minutes": "min", "seconds": r"sec|[ _(]s\b", "hours": r"hour|\(h"}
SECONDS_IF_USUALLY_ABOVE = 300
ROWS_TO_JUDGE_POSITIONS = 2000
CLEANERS = {
    "place": read.ids,
    "name": read.names,
    "category": read.names,
    "home": read.text,
    "opening_hours": read.text,
}
SWAPPED_NOTE = "Latitude and longitude were the wrong way round, and have been swapped."

VenuePositions = Callable[[], pd.DataFrame]
"""Gives lat and lon by place id. It is called only if a row needs it."""


def plan_checkins(
    sheet: Sheet, first: pd.DataFrame, settings: IntakeSettings, venues: VenuePositions | None
) -> Plan:
    """Decide from the `first` batch what holds for the whole file."""
    columns = place_columns(sheet, "checkins", settings, located=venues is not None)
    _settle_time_columns(sheet, first, columns)
    day_column = columns.get("date") or columns.get("time")
    order = settings.date_order
    if day_column and not order and sheet.head[day_column].str.contains(r"^\D*\d\d?\D").any():
        order = settle_order(batch.cells[day_column] for batch in sheet.batches())
    says_utc = any(re.search("utc|gmt", columns.get(role, ""), re.I) for role in ("time", "date"))
    reader = CheckinReader(
        columns,
        order,
        zone=settings.timezone or ("UTC" if says_utc else None),
        swap=needs_swap(sheet.name, first, columns) and not settings.lat_column,
        stay_unit=_stay_unit(first, columns),
        venues=venues,
    )
    return Plan(columns, reader.notes, reader.check)


def _settle_time_columns(sheet: Sheet, first: pd.DataFrame, columns: Columns) -> None:
    """Keep a date column only beside times of day, and no time column that is empty."""
    if "time" not in columns:
        return
    if are_times_of_day(sheet.head[columns["time"]]):
        if "date" not in columns:
            cause = f"{sheet.name} has times of day, but no clear column of dates."
            raise ColumnError(cause, "intake.date_column", "checkins", sheet.head, columns)
        return
    both = [columns.pop(role) for role in ("time", "date") if role in columns]
    if filled := [name for name in both if first[name].notna().any()]:
        columns["time"] = filled[0]


def needs_swap(file: str, first: pd.DataFrame, columns: Columns) -> bool:
    spread = parse_positions(first.iloc[:: len(first) // ROWS_TO_JUDGE_POSITIONS + 1], columns)
    refuse_projected(spread, file)
    return look_swapped(spread)


@dataclass(frozen=True, eq=False)
class CheckinReader:
    columns: Columns
    order: DateOrder | None
    zone: str | None
    swap: bool
    stay_unit: str | None
    venues: VenuePositions | None

    @property
    def notes(self) -> tuple[str, ...]:
        notes = {
            f"Dates were read {self.order}.": self.order,
            f"Times that name no zone were taken as {self.zone}.": self.zone,
            f"Stay lengths were read as {self.stay_unit}.": self.stay_unit,
            SWAPPED_NOTE: self.swap,
        }
        return tuple(note for note, applies in notes.items() if applies)

    def check(self, cells: pd.DataFrame) -> Checked:
        columns = self.columns
        rows = pd.DataFrame({"user": read.ids(cells[columns["user"]])})
        faults = [Fault("no user", rows["user"].isna())]
        for role in CLEANERS.keys() & columns.keys():
            rows[role] = CLEANERS[role](cells[columns[role]])
        if "time" in columns:
            faults += self._add_times(cells, rows)
        if "count" in columns:
            rows["count"] = read.whole_numbers(cells[columns["count"]])
            is_count = rows["count"].between(1, MOST_VISITS_IN_A_ROW)
            faults.append(Fault("visit count is not 1 or more", ~is_count, columns["count"]))
        position_faults, from_venues = self._add_positions(cells, rows)
        kept, rejected = sift(cells, rows, faults + position_faults)
        repairs = {"took their position from the venues file": int(from_venues[kept.index].sum())}
        return Checked(kept.assign(cell=cell_of(kept["lat"], kept["lon"])), rejected, repairs)

    def _add_times(self, cells: pd.DataFrame, rows: pd.DataFrame) -> list[Fault]:
        column = self.columns.get("date") or self.columns["time"]
        start = self._times(cells, self.columns["time"])
        rows["time"], rows["zoned"] = start.time, start.zoned
        if "end" in self.columns:
            end = self._times(cells, self.columns["end"])
            minutes = (end.time - start.time).dt.total_seconds() / 60
            rows["stay_minutes"] = minutes.where((minutes >= 0) & (end.zoned == start.zoned))
        elif self.stay_unit:
            minutes = _stay_lengths(cells[self.columns["stay"]], self.stay_unit)
            rows["stay_minutes"] = minutes.where(minutes >= 0)
        return [
            Fault("no time", cells[column].isna()),
            Fault("unreadable time", start.time.isna(), column),
            Fault("impossible date", ~is_plausible(start.time), column),
        ]

    def _times(self, cells: pd.DataFrame, column: str) -> Times:
        text = cells[column]
        if "date" in self.columns and are_times_of_day(text):
            days = parse_times(cells[self.columns["date"]], self.order).time.to_numpy()
            text = pd.Series(np.datetime_as_string(days, "D"), cells.index) + " " + text
        times = parse_times(text, self.order)
        if self.zone:
            return in_zones(times, pd.Series(self.zone, cells.index))
        if "zone" in self.columns:
            return in_zones(times, read.trimmed(cells[self.columns["zone"]]))
        return times

    def _add_positions(
        self, cells: pd.DataFrame, rows: pd.DataFrame
    ) -> tuple[list[Fault], "pd.Series[bool]"]:
        """Fill in lat and lon. Gives the faults, and the rows placed by the venues file."""
        positions = parse_positions(cells, self.columns)
        positions = swapped(positions) if self.swap else positions
        absent = positions["lat"].isna() | positions["lon"].isna() | is_placeholder(positions)
        from_venues = pd.Series(False, cells.index)
        if self.venues and "place" in rows and absent.any():
            listed = self.venues().reindex(rows.loc[absent, "place"]).set_axis(rows.index[absent])
            from_venues[listed.dropna().index] = True
            positions = positions.mask(from_venues, listed, axis="index")
        rows["lat"], rows["lon"] = positions["lat"], positions["lon"]
        lat, lon = (self.columns.get(axis, self.columns.get("point")) for axis in ("lat", "lon"))
        lacking = "no readable position" if lat else "place has no position in the venues file"
        return [
            Fault(lacking, positions["lat"].isna(), lat),
            Fault(lacking, positions["lon"].isna(), lon),
            Fault("placeholder position", is_placeholder(positions), lat),
            Fault("position out of range", positions["lat"].abs() > 90, lat),
            Fault("position out of range", ~is_on_earth(positions), lon),
        ], from_venues


def _stay_unit(first: pd.DataFrame, columns: Columns) -> str | None:
    """From the column's name, else from its size: no usual stay lasts 300 minutes."""
    if "stay" not in columns or "end" in columns:
        return None
    for unit, pattern in UNIT_IN_NAME.items():
        if re.search(pattern, columns["stay"], re.I):
            return unit
    lengths = read.numbers(first[columns["stay"]])
    return "seconds" if lengths[lengths > 0].median() > SECONDS_IF_USUALLY_ABOVE else "minutes"


def _stay_lengths(cells: "pd.Series[str]", unit: str) -> "pd.Series[float]":
    """Minutes, from numbers in the unit or from hours:minutes:seconds."""
    spans = pd.to_timedelta(cells.where(cells.str.fullmatch(r"\d{1,3}:\d\d:\d\d")))
    return (read.numbers(cells) * MINUTES_IN[unit]).fillna(spans.dt.total_seconds() / 60)
