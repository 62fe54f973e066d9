from django.urls import path

from afterword.server.operations.views import metrics

urlpatterns = [path("metrics", metrics, name="metrics")]
