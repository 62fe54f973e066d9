import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("siem", "0002_set_aside"),
    ]

    operations = [
        migrations.CreateModel(
            name="Gap",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("since", models.DateTimeField()),
                ("until", models.DateTimeField()),
                ("dropped", models.BigIntegerField(default=0)),
                ("lost", models.BigIntegerField(default=0)),
                ("reported", models.BigIntegerField(default=0)),
                ("runs", models.JSONField(default=list)),
                ("entries", models.JSONField(default=list)),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "destination",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="gaps",
                        to="siem.destination",
                    ),
                ),
            ],
        ),
    ]
