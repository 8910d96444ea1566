"""Files in, a checked dataset and one city's tables out."""

from engine.intake.cities import CitySummary
from engine.intake.columns import ColumnError, column_settings
from engine.intake.dataset import Dataset, load_dataset
from engine.intake.dates import UnknownOrderError
from engine.intake.one_city import read_city
from engine.intake.report import ImportReport
from engine.intake.sources import Sources, sample_sources
from engine.intake.tables import CityTables, Clock

__all__ = [
    "CitySummary",
    "CityTables",
    "Clock",
    "ColumnError",
    "Dataset",
    "ImportReport",
    "Sources",
    "UnknownOrderError",
    "column_settings",
    "load_dataset",
    "read_city",
    "sample_sources",
]
