"""Templates for XML and HTML, in which every value is escaped."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from wsi_core.senses.palette import ink_on, sense_colour

_AWKWARD = re.compile("[\x00-\x1f\ufffe\uffff]")
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9#]")


def _text(value: object) -> object:
    """A parser would turn tabs and line breaks into spaces. XML forbids other control codes."""
    if type(value) is not str or not _AWKWARD.search(value):
        return value
    return Markup(
        _AWKWARD.sub(lambda c: f"&#{ord(c[0])};" if c[0] in "\t\n\r" else " ", escape(value))
    )


def xml_id(name: str) -> str:
    """A legal XML id, and another for each name: `bank#1` gives `w.bank.1`."""
    return "w." + _NOT_IN_A_NAME.sub(lambda c: f"_{ord(c[0]):x}_", name).replace("#", ".")


@cache
def macros(template: str) -> Any:
    environment = Environment(
        loader=PackageLoader("wsi_core.exports"),
        autoescape=True,
        finalize=_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"xml_id": xml_id, "colour": sense_colour, "ink": ink_on}
    return environment.get_template(template).module
