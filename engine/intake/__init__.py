"""Files in, a checked dataset and one city's tables out."""

from engine.intake.first import Dataset, load_dataset, read_city
from engine.intake.sources import Sources, sample_sources
from engine.intake.tables import CityTables, Clock

__all__ = [
    "CityTables",
    "Clock",
    "Dataset",
    "Sources",
    "load_dataset",
    "read_city",
    "sample_sources",
]
