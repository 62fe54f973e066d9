from django.urls import include, path

from afterword.server.api import api
from afterword.server.platform.accounts.access import public
from afterword.server.platform.web.views import health

urlpatterns = [
    path("healthz", public(health), name="health"),
    path("api/v1/", api.urls),
    *(
        path("", include(f"afterword.server.{feature}.urls"))
        for feature in (
            "overview.home",
            "admin.onboarding",
            "platform.accounts",
            "setup.usage",
            "setup.judges",
            "setup.agents",
            "setup.mappings",
            "setup.rubrics",
            "grading.evaluations",
            "grading.sampling",
            "monitoring.alerts",
            "ingest.traces",
            "improvement.goldens",
            "grading.reviews",
            "grading.teaching",
            "grading.trials",
            "monitoring.topics",
            "monitoring.analytics",
            "monitoring.issues",
            "improvement.comparisons",
            "improvement.reflections",
            "improvement.policy",
            "grading.scorers",
            "monitoring.exports",
            "platform.audit",
            "platform.sso",
            "setup.redaction",
            "setup.gallery",
            "integrations.sources",
            "governance.compliance",
            "governance.siem",
            "governance.retention",
            "admin.operations",
        )
    ),
]

handler400 = "afterword.server.platform.web.views.bad_request"
handler404 = "afterword.server.platform.web.views.not_found"
handler500 = "afterword.server.platform.web.views.server_error"
