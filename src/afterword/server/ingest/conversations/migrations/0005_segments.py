from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0003_redaction"),
        ("conversations", "0004_resends"),
    ]

    operations = [
        migrations.AddField(
            model_name="conversation",
            name="added_keys",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="conversation",
            name="cost_usd",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="conversation",
            name="latency_ms",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("latency_ms__isnull", False)),
                fields=["agent", "latency_ms"],
                name="conversation_by_latency_ms",
            ),
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(
                condition=models.Q(("cost_usd__isnull", False)),
                fields=["agent", "cost_usd"],
                name="conversation_by_cost_usd",
            ),
        ),
    ]
