from django.urls import path

from afterword.server.grading.trials import check_views, views
from afterword.server.grading.trials.ask import views as ask_views

urlpatterns = [
    path("ask", ask_views.ask, name="ask"),
    path("ask/<int:question_id>", ask_views.question, name="question"),
    path("ask/<int:question_id>/watch", ask_views.keep_watching, name="keep_watching"),
    path("agents/<agent_id>/rubric/try", views.try_criteria, name="try_criteria"),
    path("agents/<agent_id>/rubric/try-by-code", check_views.try_by_code, name="try_by_code"),
    path("agents/<agent_id>/rubric/traffic", check_views.recent_traffic, name="recent_traffic"),
    path("agents/<agent_id>/rubric/judges", views.compare_judges, name="compare_judges"),
    path("agents/<agent_id>/rubric/trials/<int:trial_id>", views.trial, name="trial"),
]
