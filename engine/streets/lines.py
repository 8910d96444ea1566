"""Lines with fewer points, for drawing."""

import shapely

from engine.arrays import Floats


def simplified(line_m: Floats, tolerance_m: float) -> Floats:
    """The line with its ends, and the bends that stray further than the tolerance."""
    line = shapely.simplify(shapely.linestrings(line_m), tolerance_m, preserve_topology=False)
    return shapely.get_coordinates(line)
