"""Reading a page as a browser would, with no browser."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin

_NOT_PROSE = ("script", "style", "pre", "code", "textarea")
_SPOKEN = ("aria-label", "title", "alt", "placeholder")


@dataclass
class Form:
    method: str
    action: str
    # As it would be sent untouched, and the names of all its fields.
    values: dict = field(default_factory=dict)
    names: set = field(default_factory=set)
    buttons: list = field(default_factory=list)


class Page(HTMLParser):
    """`prose` is what a reader sees or hears, apart from code."""

    def __init__(self, response):
        super().__init__()
        self.address, self.prose, self.forms = response.request["PATH_INFO"], [], []
        self._within, self._menu = [], None
        if "html" in response.get("Content-Type", ""):
            self.feed(response.text)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.prose += [attrs[name] for name in _SPOKEN if attrs.get(name)]
        if tag in _NOT_PROSE:
            self._within.append(tag)
        if tag == "form":
            self.forms.append(Form(attrs.get("method", "get").lower(), urljoin(self.address, attrs.get("action"))))
        elif self.forms:
            self._note_field(self.forms[-1], tag, attrs)

    def _note_field(self, form, tag, attrs):
        name, value = attrs.get("name"), attrs.get("value") or ""
        if tag == "option" and self._menu and ("selected" in attrs or self._menu not in form.values):
            form.values[self._menu] = value
        elif tag == "button" and attrs.get("type") != "button":
            form.buttons.append({name: value} if name else {})
        elif tag in ("input", "select", "textarea") and name and name != "csrfmiddlewaretoken":
            form.names.add(name)
            self._menu = name if tag == "select" else None
            if tag == "input" and (attrs.get("type") not in ("checkbox", "radio", "submit") or "checked" in attrs):
                form.values[name] = attrs.get("value", "on" if "checked" in attrs else "")

    def handle_endtag(self, tag):
        if self._within[-1:] == [tag]:
            self._within.pop()

    def handle_data(self, data):
        if not self._within and data.strip():
            self.prose.append(" ".join(data.split()))
