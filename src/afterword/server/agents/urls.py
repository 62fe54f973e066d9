from django.urls import path

from afterword.server.agents import views

urlpatterns = [
    path("agents/<agent_id>/details", views.details, name="agent_details"),
    path("agents/<agent_id>/delete", views.delete, name="delete_agent"),
]
