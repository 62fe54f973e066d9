from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("issues", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="issue",
            name="resolved_after_chunk",
            field=models.BigIntegerField(default=0),
        ),
    ]
