from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("traces", "0003_users_and_provisional_spans"),
    ]

    operations = [
        migrations.AddField(
            model_name="thread",
            name="spans_expired",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
