"""How long it takes to get between any points in a city, and by which way."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats
from engine.city import City
from engine.geo import Plane
from engine.routing.land import Land, trace_land
from engine.settings.travel import Mode, TravelSettings

LatLon = tuple[float, float]


@dataclass(frozen=True)
class Way:
    """The course of one leg. `line` holds (lon, lat) pairs, as maps and GeoJSON take them."""

    line: tuple[tuple[float, float], ...]
    metres: float
    follows_streets: bool


@dataclass(frozen=True, eq=False)
class Travel:
    plane: Plane
    settings: TravelSettings
    land: Land

    def minutes(self, lat: ArrayLike, lon: ArrayLike, mode: Mode) -> Floats:
        """From each point (row) to each point (column). Infinite where water is in the way."""
        points_m = self.plane.to_metres(lat, lon)
        metres = self.land.metres(points_m, by_car=mode == "drive") * self.settings.detour
        return np.asarray(metres / self.settings.metres_a_minute(mode))

    def path(self, origin: LatLon, destination: LatLon, mode: Mode) -> Way:
        """The way whose time `minutes` gives."""
        ends_m = self.plane.to_metres(*np.transpose([origin, destination]))
        metres = self.land.metres(ends_m, by_car=mode == "drive")[0, 1] * self.settings.detour
        return Way((origin[::-1], destination[::-1]), metres, follows_streets=False)


def prepare_travel(city: City, settings: TravelSettings) -> Travel:
    return Travel(city.plane, settings, trace_land(city))
