"""Self-contained HTML pages, from templates that escape every value."""

from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=PackageLoader("engine.export"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **values: object) -> str:
    """Fill in a file from the templates folder. A page extends base.html and needs a `title`."""
    return _TEMPLATES.get_template(template).render(values)
