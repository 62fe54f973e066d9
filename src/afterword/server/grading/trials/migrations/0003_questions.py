import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("trials", "0002_rename_step"),
    ]

    operations = [
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("selection", models.JSONField()),
                ("undrawn", models.IntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.AlterField(
            model_name="trial",
            name="kind",
            field=models.CharField(
                choices=[
                    ("criteria", "Criteria"),
                    ("judges", "Judges"),
                    ("draft", "Draft"),
                    ("question", "Question"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="trial",
            name="question",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="trials",
                to="trials.question",
            ),
        ),
    ]
