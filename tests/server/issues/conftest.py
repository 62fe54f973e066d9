import pytest


class Issues:
    """The shop's issues, as its owner's programs see them."""

    def __init__(self, shop, work):
        self.shop, self.api, self.work = shop, shop.api, work

    def graded(self, *conversations):
        self.shop.send(*conversations)
        self.work()

    def all(self, **query):
        return self.api.get("/agents/shop/issues", **query).json()["issues"]

    def one(self, title=""):
        (only,) = [issue for issue in self.all() if title in issue["title"]]
        return only

    def change(self, title="", **body):
        return self.api.send("PATCH", f"/agents/shop/issues/{self.one(title)['id']}", body)

    def page(self, title=""):
        return f"/issues/{self.one(title)['id']}"

    def results(self):
        found = self.api.get("/agents/shop/critical-results").json()["critical_results"]
        return {result["interaction_id"]: result["state"] for result in found}


@pytest.fixture
def issues(shop, work):
    return Issues(shop, work)
