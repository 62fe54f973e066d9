from django.apps.registry import Apps
from django.db import migrations
from django.http import QueryDict

# What lists read in 0.1.0. They ignored any other parameter, which is now an error.
SINGLE = [
    *["search", "agent", "grade", "period", "first_day", "last_day", "since", "until", "tag", "criterion"],
    *["sentiment", "state", "reason", "conversation", "unsure", "unsure_of", "corrected", "version"],
    *["graded", "sort", "point"],
]
REPEATABLE = ("where", "column")


def drop_ignored_parameters(apps: Apps, _: object) -> None:
    for view in apps.get_model("evaluations", "SavedView").objects.all():
        query = QueryDict(mutable=True)
        for name, values in QueryDict(view.query.removeprefix("?")).lists():
            if name in SINGLE or name in REPEATABLE:
                query.setlist(name, values if name in REPEATABLE else values[-1:])
        view.query = "?" + query.urlencode()
        view.save(update_fields=["query"])


class Migration(migrations.Migration):
    dependencies = [("evaluations", "0009_sampling")]
    operations = [migrations.RunPython(drop_ignored_parameters, migrations.RunPython.noop)]
