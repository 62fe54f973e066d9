from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_invited_by"),
    ]

    operations = [
        migrations.AlterField(
            model_name="apikey",
            name="scope",
            field=models.CharField(
                choices=[
                    ("ingest", "Ingest only"),
                    ("test", "Tests only"),
                    ("read", "Read"),
                    ("admin", "Admin"),
                ],
                max_length=10,
            ),
        ),
    ]
