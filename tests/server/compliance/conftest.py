import json

import pytest

from tests.support import results
from tests.support.compliance import CRITERIA


class Clinic:
    """The shop with criteria for a framework, and what its owner does about their results."""

    def __init__(self, shop, work):
        self.shop, self.api, self.work = shop, shop.api, work
        self.ids = [criterion["id"] for criterion in shop.configure(criteria=CRITERIA)["criteria"]]

    def graded(self, *conversations):
        self.shop.send(*conversations)
        self.work()

    def leaked(self, *ids):
        """Stored as Critical, for tests that need no judge."""
        results.store(*(results.evaluated(id, failed=["Private"]) for id in ids or ["c-1"]))

    def again(self, id="c-1"):
        self.shop.run(id)
        self.work(waiting=12)

    def label(self, criterion, result, id="c-1", note=""):
        body = {"interaction_id": id, "criterion_id": self.ids[criterion - 1], "result": result, "note": note}
        assert self.api.send("PUT", "/agents/shop/labels", body | {"author": "Lee"}).status_code == 200

    def set(self, state, note="", id="c-1", **more):
        body = {"interaction_id": id, "state": state, "note": note, "author": "Ada", **more}
        return self.api.send("PUT", "/agents/shop/critical-results", body)

    def criticals(self, **query):
        return self.api.get("/agents/shop/critical-results", **query).json()["critical_results"]

    def critical(self, id="c-1"):
        (only,) = self.criticals(session_id=id)
        return only

    def ask(self, **order):
        whole = {"framework": "HIPAA", "first_day": "2020-01-01", "last_day": "2100-01-01"}
        return self.api.post("/compliance/reports", whole | order)

    def report(self, **order):
        asked = self.ask(**order)
        assert asked.status_code == 202, asked.content
        self.work()
        return self.read(asked.json()["report"]["id"])

    def read(self, id):
        return json.loads(self.file(id, "json"))

    def file(self, id, format="html"):
        return self.api.get(f"/compliance/reports/{id}/download", format=format).getvalue().decode()


@pytest.fixture
def clinic(shop, work):
    return Clinic(shop, work)
