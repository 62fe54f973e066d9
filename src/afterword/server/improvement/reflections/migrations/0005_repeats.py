from typing import Any

from django.db import migrations, models


def count_single_replays(apps: Any, _: Any) -> None:
    """Earlier cases were played once a side."""
    cases = apps.get_model("reflections", "Case").objects
    for outcome, passed in {"PASS": True, "FAIL": False, "ERROR": None, "SKIPPED": None}.items():
        cases.filter(before=outcome).update(before_passes=[passed])
        cases.filter(after=outcome).update(after_passes=[passed], is_finished=True)


class Migration(migrations.Migration):
    dependencies = [("reflections", "0004_issue")]

    operations = [
        migrations.AddField("case", "before_passes", models.JSONField(default=list)),
        migrations.AddField("case", "after_passes", models.JSONField(default=list)),
        migrations.AddField("case", "is_finished", models.BooleanField(default=False)),
        migrations.RunPython(count_single_replays, migrations.RunPython.noop),
    ]
