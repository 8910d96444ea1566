"""How a setting is declared. Widgets, flags, the file and the reference page all read this."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Group(BaseModel):
    """Settings that one stage reads. Frozen and hashable, so a group can key a cached result."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def setting(
    default: object,
    label: str,
    help_line: str,
    *,
    low: float | None = None,
    high: float | None = None,
    unit: str = "",
) -> Any:
    """Declare a setting. A default of None means "not set"; every number needs a range."""
    return Field(
        default,
        title=label,
        description=help_line,
        ge=low,
        le=high,
        json_schema_extra={"unit": unit},
    )
