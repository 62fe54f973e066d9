from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("trials", "0003_questions"),
    ]

    operations = [
        migrations.AddField(
            model_name="trial",
            name="most_credits",
            field=models.BigIntegerField(null=True),
        ),
    ]
