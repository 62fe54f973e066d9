import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0003_redaction"),
        ("evaluations", "0007_topics_and_issues"),
    ]

    operations = [
        migrations.CreateModel(
            name="CountedSegment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("dimension", models.CharField(max_length=100)),
                ("value", models.CharField(max_length=100)),
                ("facet", models.CharField(blank=True, max_length=100)),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="agents.agent"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("agent", "dimension", "value"), name="one_segment")
                ],
            },
        ),
    ]
