import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("agents", "0003_redaction"),
        ("conversations", "0005_segments"),
    ]

    operations = [
        migrations.CreateModel(
            name="ModelFailure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("message", models.TextField()),
                ("retry_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Topic",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=100)),
                ("name_digest", models.CharField(blank=True, max_length=64)),
                ("centroid", models.BinaryField(default=b"")),
                ("example_id", models.BigIntegerField(default=0)),
                ("joined", models.IntegerField(default=0)),
                ("new_since", models.DateTimeField(null=True)),
                ("is_tag", models.BooleanField(default=False)),
                ("tag", models.CharField(blank=True, max_length=100)),
                ("tagged_through", models.BigIntegerField(null=True)),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="topics", to="agents.agent"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Placement",
            fields=[
                (
                    "conversation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="conversations.conversation",
                    ),
                ),
                ("waiting", models.BooleanField(default=True)),
                ("vector", models.BinaryField(null=True)),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="agents.agent",
                    ),
                ),
                (
                    "sample_of",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="sample",
                        to="topics.topic",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("waiting", True)),
                        fields=["agent", "conversation"],
                        name="placement_waiting",
                    ),
                    models.Index(
                        condition=models.Q(("vector__isnull", False)),
                        fields=["agent", "conversation"],
                        name="placement_left_over",
                    ),
                    models.Index(
                        condition=models.Q(("sample_of__isnull", False)),
                        fields=["sample_of"],
                        name="placement_by_sample",
                    ),
                ],
            },
        ),
    ]
