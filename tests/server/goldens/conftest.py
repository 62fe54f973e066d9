import pytest

from afterword.formats.goldens import template_csv
from tests.server.goldens.bikes import BikeShop, Suite


@pytest.fixture
def suite(shop):
    return Suite(shop)


@pytest.fixture
def bikes(suite):
    """The example agent, as the target of the template's two goldens."""
    with BikeShop() as server:
        suite.upload(template_csv().encode())
        suite.call("PUT", "golden-target", {"kind": "agui", "url": server.url})
        yield server


@pytest.fixture
def play(suite, work):
    def run_to_the_end(**choices):
        number = suite.start(**choices)
        work()
        return suite.run(number)

    return run_to_the_end
