"""Files in, a checked dataset and one city's tables out."""

from engine.intake.area import city_named
from engine.intake.cities import CitySummary
from engine.intake.columns import NO_COLUMN, column_settings
from engine.intake.dataset import Dataset, load_dataset
from engine.intake.download import CITATION, SNAP_SETS, download_snap
from engine.intake.one_city import read_city
from engine.intake.report import ImportReport
from engine.intake.roles import Kind
from engine.intake.sources import Sources, sample_sources
from engine.intake.tables import CityTables, Clock
from engine.intake.unclear import ColumnError, UnclearError

__all__ = [
    "CITATION",
    "NO_COLUMN",
    "SNAP_SETS",
    "CitySummary",
    "CityTables",
    "Clock",
    "ColumnError",
    "Dataset",
    "ImportReport",
    "Kind",
    "Sources",
    "UnclearError",
    "city_named",
    "column_settings",
    "download_snap",
    "load_dataset",
    "read_city",
    "sample_sources",
]
