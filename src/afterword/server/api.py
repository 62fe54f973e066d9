"""The HTTP API, put together from the features' routers."""

from ninja import NinjaAPI, Swagger

from afterword.server.accounts.key_auth import KeyAuth
from afterword.server.accounts.models import Scope
from afterword.server.agents.api import router as agents
from afterword.server.analytics.api import router as analytics
from afterword.server.audit.api import router as audit
from afterword.server.audit.recording import audited
from afterword.server.comparisons.api import router as comparisons
from afterword.server.compliance.api import router as compliance
from afterword.server.conversations.api import router as conversations
from afterword.server.evaluations.api import router as evaluations
from afterword.server.evaluations.run_api import router as runs
from afterword.server.exports.api import router as exports
from afterword.server.gallery.api import router as gallery
from afterword.server.goldens.api import router as goldens
from afterword.server.redaction.api import router as redaction
from afterword.server.reflections.api import router as reflections
from afterword.server.retention.api import router as retention
from afterword.server.reviews.api import router as reviews
from afterword.server.rubrics.api import router as rubrics
from afterword.server.scorers.api import router as scorers
from afterword.server.siem.api import router as siem
from afterword.server.trials.api import router as trials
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
api.add_decorator(audited)

# Fixed paths come first, or /agents/evaluation-options and /evaluations/run would be read as ids.
for router in (
    rubrics,
    agents,
    exports,
    audit,
    redaction,
    gallery,
    compliance,
    siem,
    retention,
    conversations,
    runs,
    evaluations,
    goldens,
    reviews,
    trials,
    analytics,
    comparisons,
    reflections,
    scorers,
):
    api.add_router("", router)
