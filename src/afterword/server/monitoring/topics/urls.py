from django.urls import path

from afterword.server.monitoring.topics import views

urlpatterns = [
    path("topics", views.topics, name="topics"),
    path("topics/<int:topic_id>/tag", views.tag_topic, name="tag_topic"),
]
