"""Sphinx's settings. The pages are plain Markdown, so the two things that Sphinx needs are added here."""

import re
from importlib import metadata
from pathlib import Path

DOCS = Path(__file__).resolve().parent
LINK = re.compile(r"\[([^\]]*)\]\((?![a-z]+:|#)([^)#\s]+)[^)\s]*\)")

project = html_title = "Afterword"
release = metadata.version("afterword")
extensions = ["myst_parser"]
source_suffix = {".md": "markdown"}
myst_heading_anchors = 4
smartquotes = False  # They would turn the two hyphens of an option into a dash.
# Examples of JSON and YAML leave parts out, and not every language has a highlighter.
suppress_warnings = ["misc.highlighting_failure"]
html_theme = "furo"
html_show_copyright = html_show_sphinx = html_copy_source = False


def add_navigation(app, name, source):
    """Build the sidebar from the index's sections. Sphinx then warns of any page that the index lacks."""
    if name == "index":
        for section in source[0].split("\n## ")[1:]:
            caption, _, text = section.partition("\n")
            pages = "\n".join(path for _, path in LINK.findall(text) if not path.startswith("../"))
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n"


def link_to_the_repository(app, name, source):
    """Turn links to the repository's other files into downloads, and links to its folders into text."""

    def rewritten(link):
        target = ((DOCS / name).parent / link[2]).resolve()
        if target.is_relative_to(DOCS) or not target.exists():
            return link[0]
        return link[1] if target.is_dir() else f"[{link[1]}](path:{link[2]})"

    source[0] = LINK.sub(rewritten, source[0])


def setup(app):
    app.connect("source-read", add_navigation)
    app.connect("source-read", link_to_the_repository)
