import pytest

from tests.support.siem import TOKEN, FakeSplunk


class Destination:
    """One that was added through the API. It leaves the audit log out unless asked."""

    def __init__(self, api, **settings):
        response = api.post("/siem/destinations", {"include_audit": False} | settings)
        assert response.status_code == 201, response.content
        self.api, self.id = api, response.json()["destination"]["id"]
        self.path = f"/siem/destinations/{self.id}"

    def change(self, **changes):
        return self.api.send("PATCH", self.path, changes)

    def shows(self, *fields):
        shown = self.api.get(self.path).json()["destination"]
        return tuple(shown[field] for field in fields)


@pytest.fixture
def add(api):
    return lambda kind, address, **settings: Destination(api, kind=kind, address=str(address), **settings)


@pytest.fixture
def splunk(add):
    """`splunk.add()` makes it a destination."""
    with FakeSplunk() as server:
        server.add = lambda **settings: add("splunk", server.url, **{"token": TOKEN} | settings)
        yield server
