from django.urls import path

from afterword.server.overview.home import views

urlpatterns = [
    path("", views.home, name="home"),
    path("agents/<agent_id>/health", views.agent_health, name="agent_health"),
    path("settings", views.settings, name="settings"),
]
