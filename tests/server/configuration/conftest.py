import httpx2
import pytest
from django.test import Client

from afterword.server.platform.accounts.keys import create_key


@pytest.fixture
def config(afterword, monkeypatch, tmp_path):
    """Runs `afterword config` on the folder `settings`, against the server in this process."""

    def answer(request):
        headers = {"Authorization": request.headers["Authorization"]}
        path = request.url.raw_path.decode()
        reply = Client().generic(request.method, path, request.content, "application/json", headers=headers)
        return httpx2.Response(reply.status_code, content=reply.content)

    client = httpx2.Client(transport=httpx2.MockTransport(answer))
    monkeypatch.setattr("afterword.client.connection._http", lambda process: client)
    monkeypatch.setenv("AFTERWORD_API_KEY", create_key("ci"))
    monkeypatch.chdir(tmp_path)

    def run(command, *options, status=0, folder="settings"):
        result = afterword("config", command, folder, *options)
        assert result.exit_code == status, result.output
        return result.output

    return run
