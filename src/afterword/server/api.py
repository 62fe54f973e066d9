"""The HTTP API, put together from the features' routers."""

from ninja import NinjaAPI, Swagger

from afterword.server.admin.configuration.api import router as configuration
from afterword.server.governance.compliance.api import router as compliance
from afterword.server.governance.request_audit.middleware import audited
from afterword.server.governance.retention.api import router as retention
from afterword.server.governance.siem.api import router as siem
from afterword.server.grading.evaluations.api import router as evaluations
from afterword.server.grading.reviews.api import router as reviews
from afterword.server.grading.scorers.api import router as scorers
from afterword.server.grading.teaching.api import router as teaching
from afterword.server.grading.trials.api import router as trials
from afterword.server.improvement.comparisons.api import router as comparisons
from afterword.server.improvement.goldens.api import router as goldens
from afterword.server.improvement.goldens.failure_api import router as failure_tests
from afterword.server.improvement.reflections.api import router as reflections
from afterword.server.ingest.conversations.api import router as conversations
from afterword.server.monitoring.analytics.api import router as analytics
from afterword.server.monitoring.exports.api import router as exports
from afterword.server.monitoring.issues.api import router as issues
from afterword.server.monitoring.topics.api import router as topics
from afterword.server.platform.accounts.key_auth import KeyAuth
from afterword.server.platform.accounts.models import Scope
from afterword.server.platform.audit.api import router as audit
from afterword.server.platform.web.api import JsonParser, JsonRenderer, handle_errors
from afterword.server.platform.web.parameters import checked
from afterword.server.setup.agents.api import router as agents
from afterword.server.setup.gallery.api import router as gallery
from afterword.server.setup.mappings.api import router as mappings
from afterword.server.setup.redaction.api import router as redaction
from afterword.server.setup.rubrics.api import router as rubrics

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
api.add_decorator(checked, mode="view")

# Fixed paths come first, or /agents/evaluation-options would be read as an id.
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
    evaluations,
    failure_tests,
    goldens,
    reviews,
    teaching,
    trials,
    analytics,
    issues,
    topics,
    comparisons,
    reflections,
    scorers,
    mappings,
    configuration,
):
    api.add_router("", router)
