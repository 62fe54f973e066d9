"""Marks every summary to be derived anew, since issues, segments and outcomes are now counted too."""

from typing import Any

from django.db import migrations, models


def mark_for_recount(apps: Any, schema_editor: Any) -> None:
    apps.get_model("evaluations", "ConversationSummary").objects.update(state="")


class Migration(migrations.Migration):
    dependencies = [
        ("evaluations", "0006_false_passes"),
    ]

    operations = [
        migrations.AddField("conversationsummary", "topic", models.BigIntegerField(default=0)),
        migrations.AddField(
            "conversationsummary", "used_handover_tool", models.BooleanField(db_default=False, default=False)
        ),
        migrations.AddField(
            "conversationsummary", "handover_run", models.BigIntegerField(db_default=0, default=0)
        ),
        migrations.RunPython(mark_for_recount, migrations.RunPython.noop),
    ]
