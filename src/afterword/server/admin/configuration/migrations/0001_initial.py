import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [("agents", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="AppliedSettings",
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
                ("parts", models.JSONField(default=dict)),
            ],
        ),
    ]
