from django.urls import path

from afterword.server.monitoring.issues import views

urlpatterns = [
    path("issues", views.list_issues, name="issues"),
    path("issues/merge", views.merge_issues, name="merge_issues"),
    path("issues/trackers", views.edit_trackers, name="trackers"),
    path("issues/<int:issue_id>", views.show_issue, name="issue"),
]
