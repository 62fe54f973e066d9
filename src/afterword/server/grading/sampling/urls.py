from django.urls import path

from afterword.server.grading.sampling import views

urlpatterns = [path("agents/<agent_id>/sampling", views.sampling, name="sampling")]
