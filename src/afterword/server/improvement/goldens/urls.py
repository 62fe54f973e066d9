from django.urls import include, path

from afterword.server.improvement.goldens import failure_views, target_views, views

_OF_AN_AGENT = [
    path("cases", views.list_cases, name="test_cases"),
    path("cases/delete", views.delete_cases, name="delete_tests"),
    path("cases/export", views.export_cases, name="export_tests"),
    path("cases/add", views.add_case, name="add_test"),
    path("cases/upload", views.upload_cases, name="test_upload"),
    path("cases/upload/<int:upload_id>", views.preview_upload, name="test_preview"),
    path("cases/new", views.new_case, name="new_test"),
    path("cases/<int:golden_id>", views.edit_case, name="test_case"),
    path("cases/<int:golden_id>/history", views.case_history, name="test_history"),
    path("runs", views.list_runs, name="test_runs"),
    path("runs/new", views.start_run, name="start_tests"),
    path("runs/<int:run_number>", views.show_run, name="test_run"),
    path("runs/<int:run_number>/results/<int:result_id>", views.show_result, name="test_result"),
    path("schedule", views.edit_schedule, name="test_schedule"),
    path("target", views.edit_target, name="test_target"),
    path("target/test", target_views.try_target, name="try_test_target"),
]

urlpatterns = [
    path("tests", views.list_agents, name="tests"),
    path("tests/template.csv", views.download_template, name="test_template"),
    path("tests/<agent_id>/", include(_OF_AN_AGENT)),
    path("tests/from-failures", failure_views.make_tests, name="tests_from_failures"),
    path("issues/<int:issue_id>/tests/run", failure_views.run_issue_tests, name="run_issue_tests"),
    path("conversations/<int:conversation_id>/test", views.from_conversation, name="test_from_conversation"),
]
