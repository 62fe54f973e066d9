from django.urls import path

from afterword.server.evaluations.views import batch, chats, dashboard, detail

urlpatterns = [
    path("", dashboard.dashboard, name="dashboard"),
    path("chats", chats.chats, name="chats"),
    path("chats/evaluate", chats.evaluate_selection, name="evaluate_selection"),
    path("chats/batches/<int:batch_id>", batch.batch, name="batch"),
    path("conversations/<int:conversation_id>", detail.detail, name="conversation"),
    path("conversations/<int:conversation_id>/evaluate", detail.evaluate, name="evaluate_conversation"),
    path("conversations/<int:conversation_id>/tags", detail.edit_tags, name="edit_tags"),
    path("conversations/<int:conversation_id>/erase", detail.erase, name="erase_conversation"),
]
