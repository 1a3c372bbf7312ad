"""A page's elements, and what a browser would send for a form."""

from dataclasses import dataclass, field
from html.parser import HTMLParser

_NEVER_CLOSED = {"br", "col", "hr", "img", "input", "link", "meta", "source", "wbr"}


@dataclass
class Element:
    tag: str
    attributes: dict = field(default_factory=dict)
    children: list = field(default_factory=list)

    def __getitem__(self, name):
        return self.attributes.get(name)

    @property
    def text(self):
        return " ".join("".join(self._strings()).split())

    def _strings(self):
        for child in self.children:
            yield from [child] if isinstance(child, str) else child._strings()

    def all(self, tag=None, **attributes):
        found = []
        for child in self.children:
            if isinstance(child, Element):
                if tag in (None, child.tag) and attributes.items() <= child.attributes.items():
                    found.append(child)
                found += child.all(tag, **attributes)
        return found

    def one(self, tag=None, **attributes):
        found = self.all(tag, **attributes)
        assert len(found) == 1, f"{len(found)} of {tag} {attributes} in: {self.text}"
        return found[0]


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element("document")]

    def handle_starttag(self, tag, attributes):
        element = Element(tag, {name: value or "" for name, value in attributes})
        self.open[-1].children.append(element)
        if tag not in _NEVER_CLOSED:
            self.open.append(element)

    def handle_endtag(self, tag):
        if any(element.tag == tag for element in self.open):
            while self.open.pop().tag != tag:
                pass

    def handle_data(self, data):
        self.open[-1].children.append(data)


def parse(html):
    parser = _Parser()
    parser.feed(html)
    parser.close()
    return parser.open[0]


def values_of(form, button):
    """By name, the values that pressing this button sends."""
    values = {}
    for control in form.all():
        if not control["name"] or control["disabled"] is not None:
            continue
        if control["type"] in ("checkbox", "radio") and control["checked"] is None:
            continue
        if control.tag == "select":
            value = (control.all("option", selected="") or control.all("option"))[0]["value"]
        elif control.tag == "textarea":
            value = "".join(control.children).lstrip("\r\n")
        elif control.tag == "input" or control is button:
            value = control["value"] or ""
        else:
            continue
        values.setdefault(control["name"], []).append(value)
    return values
