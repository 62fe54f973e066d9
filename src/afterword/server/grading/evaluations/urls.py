from django.urls import path

from afterword.server.grading.evaluations.views import batch, data, detail, lists, menus, saved

urlpatterns = [
    path("evaluations", lists.dashboard, name="dashboard"),
    path("chats", lists.chats, name="chats"),
    path("chats/evaluate", lists.evaluate_selection, name="evaluate_selection"),
    path("chats/batches/<int:batch_id>", batch.batch, name="batch"),
    path("data", data.data_points, name="data_points"),
    path("data/condition", menus.add_condition, name="add_condition"),
    path("menus/filter", menus.filter_menu, name="filter_menu"),
    path("menus/columns", menus.column_menu, name="column_menu"),
    path("views", saved.save_view, name="save_view"),
    path("views/<int:view_id>/delete", saved.delete_view, name="delete_view"),
    path("conversations/<int:conversation_id>", detail.detail, name="conversation"),
    path("conversations/<int:conversation_id>/preview", detail.preview, name="conversation_preview"),
    path("conversations/<int:conversation_id>/transcript", detail.more_messages, name="more_messages"),
    path("conversations/<int:conversation_id>/evaluate", detail.evaluate, name="evaluate_conversation"),
    path("conversations/<int:conversation_id>/tags", detail.edit_tags, name="edit_tags"),
    path("conversations/<int:conversation_id>/erase", detail.erase, name="erase_conversation"),
]
