"""The HTTP API, put together from the features' routers."""

from ninja import NinjaAPI, Swagger

from afterword.server.accounts.key_auth import KeyAuth
from afterword.server.accounts.models import Scope
from afterword.server.agents.api import router as agents
from afterword.server.conversations.api import router as conversations
from afterword.server.evaluations.api import router as evaluations
from afterword.server.evaluations.run_api import router as runs
from afterword.server.goldens.api import router as goldens
from afterword.server.rubrics.api import router as rubrics
from afterword.server.web.api import JsonParser, JsonRenderer, handle_errors

api = NinjaAPI(
    title="Afterword",
    version="1",
    description="Send `Authorization: Bearer KEY`. Errors are `{error: {code, message, details}}`.",
    urls_namespace="api",
    auth=KeyAuth(Scope.ADMIN),
    parser=JsonParser(),
    renderer=JsonRenderer(),
    docs=Swagger(settings={"validatorUrl": None}),
)
handle_errors(api)

# Fixed paths come first, or /agents/evaluation-options and /evaluations/run would be read as ids.
for router in (rubrics, agents, conversations, runs, evaluations, goldens):
    api.add_router("", router)
