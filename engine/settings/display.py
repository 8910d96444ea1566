"""Settings that change how results look, never what they are."""

from typing import Literal

from engine.settings.declare import Group, setting


class DisplaySettings(Group):
    """Display"""

    basemap: Literal["online", "offline"] = setting(
        "online",
        "Basemap",
        "Online fetches map tiles from CARTO. Offline asks nothing of any other server.",
    )
