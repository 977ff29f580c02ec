"""Templates. Every value in them is escaped, and none is ever marked as safe."""

from pathlib import Path

from jinja2 import ChainableUndefined, Environment, FunctionLoader

from kundun.api import __version__
from kundun_control_center import formats
from kundun_control_center.snippets import snippet_of

TEMPLATES = Path(__file__).parent / "templates"

ENVIRONMENT = Environment(
    # A plugin's template has an absolute path, which replaces the folder.
    loader=FunctionLoader(lambda name: (TEMPLATES / name).read_text(encoding="utf-8")),
    autoescape=True,
    undefined=ChainableUndefined,  # a reply leaves out its empty keys
    trim_blocks=True,
    lstrip_blocks=True,
)
ENVIRONMENT.filters.update(formats.FILTERS)
ENVIRONMENT.globals.update(link=formats.link, snippet_of=snippet_of, version=__version__)


def render(template: str | Path, /, **variables: object) -> str:
    return ENVIRONMENT.get_template(str(template)).render(variables)
