from django.urls import path

from afterword.server.monitoring.analytics import views

urlpatterns = [
    path("analytics", views.overview, name="analytics"),
    path("analytics/segments", views.segments, name="segments"),
    path("analytics/criteria", views.criteria, name="criteria_trends"),
    path("analytics/tags", views.tags, name="tag_trends"),
    path("analytics/heatmap", views.heatmap_page, name="heatmap"),
    path("analytics/leaderboard", views.leaderboard_page, name="leaderboard"),
    path("analytics/drift", views.drift_page, name="drift"),
    path("analytics/adoption", views.adoption_page, name="adoption"),
    path("analytics/made-up/remove", views.remove_made_up, name="remove_made_up"),
    path("agents/<agent_id>/subscription", views.save_subscription, name="save_subscription"),
]
