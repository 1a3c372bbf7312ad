"""What programs can depend on, as lists in which nothing may go missing."""

import inspect
import re
from pathlib import Path

import click

import bank
from bank.cli import main

PYTHON_PAGE = Path(__file__).parents[2] / "docs/python.md"


def commands(command=main, path="hooligan"):
    found = [path]
    for parameter in command.params:
        found += [f"{path} {name}" for name in parameter.opts]
        if isinstance(parameter.type, click.Choice):
            found += [f"{path} {parameter.opts[0]}={each}" for each in parameter.type.choices]
    for name, inner in getattr(command, "commands", {}).items():
        found += commands(inner, f"{path} {name}")
    return found


def python_names():
    """Each public name and documented member, with the position of each of its parameters."""
    found = []
    for name, members in re.findall(
        r"^\| `(\w+)` \|[^|]*\|([^|]*)\|", PYTHON_PAGE.read_text("utf-8"), re.M
    ):
        owner = getattr(bank, name)
        found += _signature(name, owner)
        if inspect.isclass(owner):
            fields = inspect.get_annotations(owner).keys()
            for member in re.findall(r"`(?:\w+\.)?(\w+)", members):
                if hasattr(owner, member) or member in fields:
                    found += _signature(f"{name}.{member}", getattr(owner, member, None))
    return found


def _signature(name, value):
    takes_arguments = inspect.isroutine(value) or value is bank.HouseRules
    parameters = inspect.signature(value).parameters if takes_arguments else ()
    return [name, *(f"{name}({place}: {each})" for place, each in enumerate(parameters))]


def routes(app):
    return sorted(
        f"{method} {re.sub('<[^>]*>', '*', rule.rule)}"
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    )
