"""The manual's pages, as Markdown."""

import re

from kille_project.manual.reference.markdown import GENERATED
from tests.support.service import CHECKOUT

DOCS = CHECKOUT / "docs"
PAGES = {str(page.relative_to(DOCS)): page.read_text(encoding="utf-8") for page in sorted(DOCS.rglob("*.md"))}
WRITTEN = {name: text for name, text in PAGES.items() if not text.startswith(GENERATED)}


def blocks(language, text):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
