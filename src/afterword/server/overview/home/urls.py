from django.urls import path

from afterword.server.overview.home import views

urlpatterns = [path("", views.home, name="home")]
