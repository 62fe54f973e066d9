from django.urls import path

from afterword.server.grading.evaluations.views import batch, data, detail, lists, saved

urlpatterns = [
    path("evaluations", lists.dashboard, name="dashboard"),
    path("chats", lists.chats, name="chats"),
    path("chats/evaluate", lists.evaluate_selection, name="evaluate_selection"),
    path("chats/batches/<int:batch_id>", batch.batch, name="batch"),
    path("data", data.data_points, name="data_points"),
    path("data/condition", data.add_condition, name="add_condition"),
    path("views", saved.save_view, name="save_view"),
    path("views/<int:view_id>/delete", saved.delete_view, name="delete_view"),
    path("conversations/<int:conversation_id>", detail.detail, name="conversation"),
    path("conversations/<int:conversation_id>/evaluate", detail.evaluate, name="evaluate_conversation"),
    path("conversations/<int:conversation_id>/tags", detail.edit_tags, name="edit_tags"),
    path("conversations/<int:conversation_id>/erase", detail.erase, name="erase_conversation"),
]
