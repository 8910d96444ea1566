"""OpenStreetMap: streets to travel on, and names for places that have none."""

from engine.streets.model import CREDIT, StreetMap
from engine.streets.naming import name_venues
from engine.streets.read import read_streets

__all__ = ["CREDIT", "StreetMap", "name_venues", "read_streets"]
