from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("trials", "0004_trial_most_credits"),
    ]

    operations = [
        migrations.AlterField(
            model_name="trial",
            name="kind",
            field=models.CharField(
                choices=[
                    ("criteria", "Criteria"),
                    ("judges", "Judges"),
                    ("draft", "Draft"),
                    ("question", "Question"),
                    ("tests", "Tests"),
                ],
                max_length=10,
            ),
        ),
    ]
