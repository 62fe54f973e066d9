"""`make docs` checks the manual's links, and test_manual.py runs its examples. These check the rest."""

import re
from pathlib import Path

from afterword.settings import Settings
from docs.tools import reference

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("benchmarks/*.md"), *ROOT.glob("training/*.md")]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_of_the_pages_outside_the_manual_leads_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))]
    assert links
    assert [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []


def test_the_code_names_only_pages_that_exist():
    patterns = ["src/**/*.py", "src/**/*.html", "examples/*/*.*", "benchmarks/**/*.py", "compose.yaml"]
    text = "".join(file.read_text(errors="replace") for pattern in patterns for file in ROOT.glob(pattern))
    pages = set(re.findall(r"(?<![\w/])docs/[\w/-]+\.md", text))
    assert pages
    assert [page for page in pages if not (ROOT / page).exists()] == []


def test_the_generated_reference_is_current():
    assert [name for name, field in Settings.model_fields.items() if not field.description] == []
    stale = [page.name for page, text in reference.pages().items() if page.read_text() != text]
    assert stale == [], "Run `make reference`."


def test_nobody_is_told_to_install_a_name_that_is_on_no_index():
    bare_name = re.compile(r"afterword\[[a-z,]+\](?! @)|pip install \W?afterword(?![\[\w]| @)")
    files = [*PAGES, *ROOT.glob("docs/**/*.md"), *ROOT.glob("src/**/*.py"), *ROOT.glob("src/**/*.html")]
    assert [file.name for file in files if bare_name.search(file.read_text())] == []
