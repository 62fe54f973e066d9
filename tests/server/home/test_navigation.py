import re
from html import unescape

import pytest

from afterword.server.platform.accounts.models import Role
from afterword.server.platform.web import navigation
from tests.server.test_access import filled, pages
from tests.support.samples import CRITICAL, chat


def links(page, label):
    """The links of a `nav`, as their text, their address and whether they are current."""
    nav = re.search(rf'<nav[^>]* aria-label="{label}">(.*?)</nav>', page.text, re.S)
    found = re.findall(
        r'<a href="([^"]*)" aria-current="(\w+)">(?:<svg.*?</svg>)?(.*?)</a>', nav[1] if nav else ""
    )
    return [(text, unescape(url), current == "page") for url, current, text in found]


def current(page, label):
    return [text for text, _, is_current in links(page, label) if is_current]


def test_the_sidebar_has_seven_entries_and_settings(admin):
    names = [text for text, *_ in links(admin.get("/"), "Main")]
    assert (len(names), names[0], names[7:]) == (9, "Home", ["Settings", "admin@example.com"])


def test_every_route_of_a_page_belongs_to_exactly_one_entry():
    without_sidebar = ("healthz", "metrics", "v1", "login", "logout", "join", "sign-on")
    parts_of_pages = ("rubric-reading", "rubric-check", "menus")
    for route, _ in pages():
        if route.split("/")[0] not in (*without_sidebar, *parts_of_pages, "account"):
            assert sum(link.is_current for link in navigation.sidebar("/" + filled(route))) == 1, route


def test_every_tab_of_an_agent_marks_itself_and_its_page(shop, logged_in):
    viewer = logged_in(Role.VIEWER)
    tabs = links(viewer.get("/agents/shop/health"), "This agent")
    assert [text for text, *_ in tabs] == ["Health", "Rubric", "Instructions", "Tests", "Setup"]
    for tab, url, _ in tabs:
        for name, address, _ in links(viewer.get(url), "This tab"):
            page = viewer.get(address, follow=True)
            assert (current(page, "This agent"), current(page, "This tab")) == ([tab], [name])


@pytest.mark.parametrize(
    ("path", "name"), [("history", "Criteria"), ("versions/1", "Versions"), ("review/report", "Review")]
)
def test_a_page_below_a_tab_keeps_it_marked(shop, admin, path, name):
    assert current(admin.get(f"/agents/shop/{path}"), "This tab") == [name]


def test_an_agent_opens_on_its_health(shop, admin):
    assert 'href="/agents/shop/health"' in admin.get("/agents").text


@pytest.mark.parametrize(("role", "number"), [(Role.VIEWER, 3), (Role.EDITOR, 3), (Role.ADMIN, 10)])
def test_settings_lists_the_pages_that_a_role_can_open_and_each_leads_back(logged_in, role, number):
    client = logged_in(role)
    urls = re.findall(r'class="stretched" href="([^"]*)"', client.get("/settings").text)
    assert len(urls) == number
    for url in set(urls) - {"/api/v1/docs"}:
        page = client.get(url)
        assert current(page, "Main") == ["Settings"]
        assert 'href="/settings">Settings</a>' in page.text


def test_the_address_in_an_old_alert_leads_to_its_list(shop, admin, work):
    shop.send(chat("bad", CRITICAL, "First question"), chat("good", question="Second question"))
    work()
    page = admin.get("/?agent=shop&grade=needs_attention", follow=True)
    assert page.redirect_chain == [("/evaluations?agent=shop&grade=needs_attention", 302)]
    assert "/conversations/" in page.text
    assert "Second question" not in page.text


def test_a_parameter_that_a_mail_program_adds_to_an_old_address_is_still_ignored(admin):
    assert admin.get("/?utm_source=mail").status_code == 200
    assert (
        admin.get("/?tag=a&utm_source=mail&column=x&column=y").url == "/evaluations?tag=a&column=x&column=y"
    )
