from django.urls import include, path

from afterword.server.accounts.access import public
from afterword.server.api import api
from afterword.server.web.views import health

urlpatterns = [
    path("healthz", public(health), name="health"),
    path("api/v1/", api.urls),
    *(
        path("", include(f"afterword.server.{feature}.urls"))
        for feature in (
            "onboarding",
            "accounts",
            "usage",
            "judges",
            "agents",
            "rubrics",
            "evaluations",
            "alerts",
            "traces",
            "goldens",
            "reviews",
            "trials",
            "analytics",
            "comparisons",
            "reflections",
            "scorers",
            "exports",
            "audit",
            "sso",
            "redaction",
            "gallery",
            "compliance",
            "siem",
            "retention",
            "operations",
        )
    ),
]

handler400 = "afterword.server.web.views.bad_request"
handler404 = "afterword.server.web.views.not_found"
handler500 = "afterword.server.web.views.server_error"
