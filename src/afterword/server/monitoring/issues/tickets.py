"""Links that open a prefilled ticket. Afterword calls no tracker: the person's browser follows the link."""

from urllib.parse import quote, urlencode

from django import forms

from afterword.core.redaction import RedactionUnavailableError
from afterword.core.text import shorten
from afterword.server.monitoring.issues.models import Trackers
from afterword.server.monitoring.issues.ranking import IssueRow
from afterword.server.platform.web.environment import public_address
from afterword.server.platform.web.forms import address_field
from afterword.server.setup.redaction.policies import outbound

# GitHub and Jira refuse a title of over 255 characters. Even in Chinese, this one keeps a link under 4 kB,
# which is half of what GitHub takes.
MAX_TITLE = 200


class TrackersForm(forms.Form):
    github_repository = address_field(
        "GitHub repository", required=False, help_text="Such as https://github.com/acme/support-agent"
    )
    jira_site = address_field("Jira site", required=False, help_text="Such as https://acme.atlassian.net")
    jira_project = forms.IntegerField(
        label="Jira project id",
        required=False,
        min_value=1,
        max_value=10**9,
        help_text="A number, not the key. Your site's /rest/api/2/project/KEY shows it, and its issue types.",
    )
    jira_issue_type = forms.IntegerField(
        label="Jira issue type id", required=False, min_value=1, max_value=10**9
    )

    def clean_github_repository(self) -> str:
        return self._base("github_repository").removesuffix(".git").removesuffix("/issues")

    def clean_jira_site(self) -> str:
        return self._base("jira_site")

    def clean(self) -> None:
        for name in ("jira_project", "jira_issue_type"):
            if self.cleaned_data.get("jira_site") and self.cleaned_data.get(name, 0) is None:
                self.add_error(name, "Jira needs this to open a ticket.")

    def _base(self, name: str) -> str:
        return str(self.cleaned_data[name]).partition("?")[0].partition("#")[0].rstrip("/")


def stored_trackers() -> Trackers:
    return Trackers.objects.first() or Trackers(pk=1)


def ticket_links(row: IssueRow) -> dict[str, str]:
    """Return each tracker's link. Only the title, which no tracker reads as markup, holds users' text."""
    issue, trackers = row.issue, stored_trackers()
    try:
        title = outbound(issue.agent).shortened(issue.title, MAX_TITLE)
    except RedactionUnavailableError:
        title = shorten(issue.headline, MAX_TITLE)
    lines = [f"Agent: {issue.agent_id}", f"Conversations: {row.count:,}"]
    if row.first_seen and row.last_seen:
        lines += [f"First seen: {row.first_seen:%Y-%m-%d}", f"Last seen: {row.last_seen:%Y-%m-%d}"]
    body = "\n\n".join([*lines, f"Examples and history: {public_address()}{issue.get_absolute_url()}"])
    links = {}
    if trackers.github_repository:
        links["GitHub"] = _link(f"{trackers.github_repository}/issues/new", title=title, body=body)
    links["Linear"] = _link("https://linear.app/new", title=title, description=body)
    if trackers.jira_site:
        links["Jira"] = _link(
            f"{trackers.jira_site}/secure/CreateIssueDetails!init.jspa",
            pid=trackers.jira_project,
            issuetype=trackers.jira_issue_type,
            summary=title,
            description=body,
        )
    return links


def _link(address: str, **query: object) -> str:
    return f"{address}?{urlencode(query, quote_via=quote)}"
