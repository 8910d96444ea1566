"""The reference page of all settings: python -m engine.settings.reference > docs/settings.md"""

from itertools import groupby

from engine.settings.model import DECLARATIONS, Declaration, Settings

INTRO = """\
# Settings

<!-- Written by `python -m engine.settings.reference > docs/settings.md`. -->

Change a setting on the Tuning or Data page, with `--set KEY=VALUE`, or in a settings file:

```toml
format_version = 1
seed = 7

[places]
clusters = 90
```

`--settings FILE` reads such a file, and `--set` overrules it. What a file leaves out keeps its
default, and empty text means "not set". A file saved on the Tuning page holds every value, so with
the same data it gives the same result. Later releases open every file that an earlier one saved.
"""


def reference_page() -> str:
    sections = [INTRO]
    for group, settings in groupby(DECLARATIONS.values(), lambda each: each.key.rpartition(".")[0]):
        title = getattr(Settings(), group).__doc__ if group else "General"
        head = [f"## {title}", "", "| Key | Default | Values | Meaning |", "|---|---|---|---|"]
        sections.append("\n".join([*head, *map(_row, settings), ""]))
    return "\n".join(sections)


def _row(setting: Declaration) -> str:
    default = "not set" if setting.default is None else f"`{str(setting.default).lower()}`"
    return f"| `{setting.key}` | {default} | {_values(setting)} | {setting.help} |"


def _values(setting: Declaration) -> str:
    if setting.choices:
        return ", ".join(f"`{choice}`" for choice in setting.choices)
    if setting.low is not None:
        return f"{setting.low:,} to {setting.high:,} {setting.unit}".strip()
    return {"bool": "true or false", "str": "text", "date": "YYYY-MM-DD"}[setting.type.__name__]


if __name__ == "__main__":
    print(reference_page(), end="")
