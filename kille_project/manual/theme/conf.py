"""Sphinx's settings. Its theme writes each page as JSON, which views.py puts into the site's own frame."""

import re

from docutils import nodes
from pygments.lexers.special import TextLexer
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

project = "Kille"
extensions = ["myst_parser"]
# So that a link to a heading is written as on any Git host.
myst_heading_anchors = 3
# It would turn the -- of a flag into a dash.
smartquotes = False
highlight_language = "none"

html_theme, html_theme_path = "theme", [".."]
html_file_suffix = ".json"
html_copy_source = html_use_index = False
html_permalinks = False


def _add_the_contents(_app: Sphinx, name: str, source: list[str]) -> None:
    """The index lists the pages as plain links, which read well as Markdown. Sphinx needs them as a `toctree`."""
    if name != "index":
        return
    for section in source[0].split("\n## ")[1:]:
        pages = "\n".join(re.findall(r"\]\(([\w/-]+)\.md\)", section))
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {section.splitlines()[0]}\n{pages}\n```\n"


class _Translator(HTML5Translator):
    """What may scroll sideways can take the focus, so that the keyboard can scroll it."""

    def visit_table(self, node: nodes.table) -> None:
        self.body.append('<div class="scroll" tabindex="0">')
        super().visit_table(node)

    def depart_table(self, node: nodes.table) -> None:
        super().depart_table(node)
        self.body.append("</div>")

    def visit_literal_block(self, node: nodes.literal_block) -> None:
        try:
            super().visit_literal_block(node)
        finally:
            # Sphinx writes the whole block, and then raises SkipNode.
            self.body[-1] = self.body[-1].replace("<pre>", '<pre tabindex="0">')


def setup(app: Sphinx) -> None:
    app.connect("source-read", _add_the_contents)
    app.add_lexer("csv", TextLexer)
    app.set_translator("dirhtml", _Translator)
