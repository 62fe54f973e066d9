from typing import Any

from django.db import migrations, models


def count_left_out(apps: Any, _: Any) -> None:
    """Count, for each run, the goldens that an earlier run played and it did not."""
    runs, results = (apps.get_model("goldens", name).objects for name in ("GoldenRun", "Result"))
    known: dict[str, set[int]] = {}
    for pk, agent_id in list(runs.order_by("pk").values_list("pk", "agent")):
        played = set(results.filter(run=pk).values_list("golden", flat=True))
        known.setdefault(agent_id, set()).update(played)
        if left_out := len(known[agent_id] - played):
            runs.filter(pk=pk).update(left_out=left_out)


class Migration(migrations.Migration):
    dependencies = [("goldens", "0001_initial")]

    operations = [
        migrations.RemoveField("storedgolden", "last_verdict"),
        migrations.AddField("goldenrun", "left_out", models.IntegerField(default=0)),
        migrations.AddField("result", "standard", models.CharField(blank=True, max_length=32)),
        migrations.AddField("result", "test_changed", models.BooleanField(default=False)),
        migrations.RunPython(count_left_out, migrations.RunPython.noop),
    ]
