"""The structure of the pages: the sidebar, the list of settings and an agent's tabs.

Pages are named by their routes, so this imports none of the apps that serve them.
"""

from dataclasses import dataclass
from urllib.parse import unquote

from django.urls import reverse


@dataclass(frozen=True)
class Entry:
    """A link in the sidebar or in the list of settings."""

    route: str
    label: str
    icon: str
    about: str = ""
    folders: tuple[str, ...] = ()  # Where its other pages are, if not in the same folder as its own.

    @property
    def url(self) -> str:
        return reverse(self.route)

    def includes(self, path: str) -> bool:
        return _folder(path) in (_folder(self.url), *self.folders)


ENTRIES = [
    Entry("home", "Home", "home"),
    Entry("issues", "Issues", "inbox"),
    Entry(
        "dashboard",
        "Conversations",
        "chat",
        folders=("chats", "conversations", "data", "export", "views", "ask"),
    ),
    Entry("analytics", "Analytics", "trend", folders=("topics", "segments")),
    Entry("tests", "Tests", "flask"),
    Entry("reflections", "Reflections", "bulb"),
    Entry("agents", "Agents", "agent", folders=("templates",)),
]

SETTINGS = {
    "Grading": [
        Entry("sources", "Sources", "plug", "Fetch conversations from help desks, voice platforms and more."),
        Entry("judges", "Judge", "scales", "Choose the model that reads conversations."),
        Entry("alerts", "Alerts", "bell", "Hear of Critical conversations by Slack, email or a webhook."),
        Entry("usage", "Usage & Limits", "gauge", "See what grading costs, and the monthly limit."),
    ],
    "Access": [
        Entry("people", "People", "people", "Invite people, give them roles, and set up single sign-on."),
        Entry("keys", "API keys", "key", "Let programs send conversations and read results."),
        Entry("api:openapi-view", "API reference", "code", "Look up every route of the API."),
    ],
    "Records": [
        Entry("compliance_reports", "Compliance reports", "clipboard", "Show an auditor what went wrong."),
        Entry("siem", "SIEM", "stream", "Send grades and audit entries to your security tools."),
        Entry("audit", "Audit log", "ledger", "See who viewed, changed or exported what."),
    ],
}
_ALL_SETTINGS = [entry for entries in SETTINGS.values() for entry in entries]


@dataclass(frozen=True)
class AgentPage:
    route: str
    label: str
    also: tuple[str, ...] = ()  # The routes of its other pages that are not below its own address.


# Each tab opens on its first page. A tab with several pages shows them in a second row.
AGENT_TABS = {
    "Health": [AgentPage("agent_health", "Health")],
    "Rubric": [
        AgentPage("rubric", "Criteria", also=("rubric_history",)),
        AgentPage("policy:page", "Policy"),
        AgentPage("review", "Review"),
        AgentPage("scorers", "Scorers"),
    ],
    "Instructions": [
        AgentPage("agent_instructions", "Current"),
        AgentPage("agent_versions", "Versions"),
        AgentPage("compare", "Compare"),
        AgentPage("agent_reflections", "Reflections"),
    ],
    "Tests": [
        AgentPage("test_cases", "Test cases"),
        AgentPage("test_runs", "Runs"),
        AgentPage("test_schedule", "Schedule"),
        AgentPage("test_target", "Target"),
    ],
    "Setup": [
        AgentPage("connect", "Add conversations"),
        AgentPage("sampling", "Sampling"),
        AgentPage("privacy", "Privacy"),
        AgentPage("agent_details", "Details"),
    ],
}


@dataclass(frozen=True)
class Link:
    url: str
    label: str
    is_current: bool
    icon: str = ""


def sidebar(path: str) -> list[Link]:
    """Return the sidebar's links as the page at `path` shows them."""
    settings = reverse("settings")
    in_settings = path == settings or any(entry.includes(path) for entry in _ALL_SETTINGS)
    links = [Link(entry.url, entry.label, entry.includes(path), entry.icon) for entry in ENTRIES]
    return [*links, Link(settings, "Settings", in_settings, "sliders")]


def is_listed_in_settings(path: str) -> bool:
    return any(entry.url == path for entry in _ALL_SETTINGS)


def agent_tabs(agent_id: str, path: str) -> tuple[list[Link], list[Link]]:
    """Return an agent's tabs, and the current tab's pages if it has several."""

    def link(page: AgentPage) -> Link:
        urls = [reverse(route, args=[agent_id]) for route in (page.route, *page.also)]
        return Link(urls[0], page.label, any(is_at_or_below(path, url) for url in urls))

    rows = {label: [link(page) for page in pages] for label, pages in AGENT_TABS.items()}
    tabs = [Link(row[0].url, label, any(page.is_current for page in row)) for label, row in rows.items()]
    return tabs, next((rows[tab.label] for tab in tabs if tab.is_current and len(rows[tab.label]) > 1), [])


def is_at_or_below(path: str, url: str) -> bool:
    return f"{path}/".startswith(f"{unquote(url).rstrip('/')}/")


def _folder(path: str) -> str:
    return path.split("/")[1]
