from django.urls import path

from afterword.server.improvement.policy import testing_views, views

app_name = "policy"
urlpatterns = [
    path("agents/<agent_id>/policy", views.page, name="page"),
    path("agents/<agent_id>/policy/edit", views.edit_policy, name="edit"),
    path("agents/<agent_id>/policy/proposals", views.review_proposals, name="proposals"),
    path("agents/<agent_id>/policy/proposals/ask", views.ask_judge, name="ask_judge"),
    path("agents/<agent_id>/policy/proposals/try", views.try_rules, name="try_rules"),
    path("agents/<agent_id>/policy/settle", views.settle, name="settle"),
    path("agents/<agent_id>/policy/remaining", views.switch_remaining, name="remaining"),
    path("agents/<agent_id>/policy/evaluate", views.evaluate, name="evaluate"),
    path("agents/<agent_id>/policy/quoted", views.quoted, name="quoted"),
    path("agents/<agent_id>/policy/tests", testing_views.list_tests, name="tests"),
    path("agents/<agent_id>/policy/tests/adversarial", testing_views.review_library, name="adversarial"),
    path("agents/<agent_id>/policy/tests/<int:trial_id>", testing_views.review_proposed, name="review_tests"),
]
