import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("agents", "0002_skills"),
        ("conversations", "0002_search"),
        ("goldens", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Desk",
            fields=[
                (
                    "agent",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="agents.agent",
                    ),
                ),
                (
                    "every",
                    models.CharField(
                        choices=[("day", "Daily"), ("week", "Weekly"), ("never", "Only on request")],
                        default="day",
                        max_length=5,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reflection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "trigger",
                    models.CharField(
                        choices=[
                            ("schedule", "Schedule"),
                            ("request", "Request"),
                            ("criterion", "Criterion"),
                        ],
                        max_length=10,
                    ),
                ),
                ("started_by", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("step", models.IntegerField(default=0)),
                ("gathered", models.JSONField(default=dict)),
                ("judge", models.TextField(blank=True)),
                ("questions", models.IntegerField(default=0)),
                ("credits", models.IntegerField(default=0)),
                ("failures", models.JSONField(default=dict)),
                ("problem", models.TextField(blank=True)),
                ("agent", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="agents.agent")),
            ],
        ),
        migrations.CreateModel(
            name="StoredClue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                ("signal", models.CharField(max_length=120)),
                ("pattern", models.CharField(blank=True, max_length=150)),
                ("reading", models.CharField(max_length=10)),
                ("has_excerpt", models.BooleanField()),
                ("kept", models.BooleanField(default=False)),
                ("data", models.TextField()),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="agents.agent"
                    ),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="conversations.conversation",
                    ),
                ),
                (
                    "reflection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="clues",
                        to="reflections.reflection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredPattern",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=150)),
                ("stage", models.CharField(max_length=10)),
                ("data", models.TextField()),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="agents.agent"
                    ),
                ),
                (
                    "changed_by",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to="reflections.reflection"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("data", models.TextField()),
                ("edited_by", models.TextField(blank=True)),
                (
                    "status",
                    models.CharField(
                        choices=[("pending", "Pending"), ("accepted", "Accepted"), ("rejected", "Rejected")],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("decided_by", models.TextField(blank=True)),
                ("decided_at", models.DateTimeField(null=True)),
                ("reason", models.TextField(blank=True)),
                ("agent", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="agents.agent")),
                (
                    "base",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="agents.agentversion",
                    ),
                ),
                (
                    "made",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="agents.agentversion",
                    ),
                ),
                (
                    "pattern",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="reflections.storedpattern"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Verification",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("started_by", models.TextField()),
                ("started_at", models.DateTimeField(auto_now_add=True)),
                ("judge", models.TextField()),
                ("rules", models.JSONField()),
                ("targets", models.JSONField()),
                ("left_out", models.IntegerField()),
                ("credits", models.IntegerField(default=0)),
                (
                    "base",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="agents.agentversion",
                    ),
                ),
                (
                    "proposal",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="reflections.proposal"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Case",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "group",
                    models.CharField(
                        choices=[
                            ("held_out", "Failing conversations that were not used to write it"),
                            ("used", "Failing conversations that it was written from"),
                            ("suite", "The existing tests"),
                        ],
                        max_length=10,
                    ),
                ),
                ("name", models.TextField()),
                ("data", models.TextField()),
                ("before", models.CharField(blank=True, max_length=10)),
                ("after", models.CharField(blank=True, max_length=10)),
                ("before_replay", models.TextField(blank=True)),
                ("after_replay", models.TextField(blank=True)),
                (
                    "golden",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="goldens.storedgolden",
                    ),
                ),
                (
                    "clue",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="reflections.storedclue"
                    ),
                ),
                (
                    "verification",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cases",
                        to="reflections.verification",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Spike",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("criterion", models.CharField(max_length=100)),
                ("at", models.DateTimeField()),
                (
                    "agent",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="agents.agent"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("agent", "criterion"), name="one_spike_a_criterion")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="storedclue",
            index=models.Index(fields=["agent", "pattern"], name="clue_by_pattern"),
        ),
        migrations.AddIndex(
            model_name="storedclue",
            index=models.Index(fields=["agent", "signal"], name="clue_by_signal"),
        ),
        migrations.AddIndex(
            model_name="storedclue",
            index=models.Index(
                condition=models.Q(("has_excerpt", True)), fields=["agent", "id"], name="clue_with_excerpt"
            ),
        ),
        migrations.AddConstraint(
            model_name="storedclue",
            constraint=models.UniqueConstraint(fields=("conversation", "signal"), name="one_clue_a_signal"),
        ),
        migrations.AddConstraint(
            model_name="storedpattern",
            constraint=models.UniqueConstraint(fields=("agent", "key"), name="one_pattern_a_key"),
        ),
    ]
