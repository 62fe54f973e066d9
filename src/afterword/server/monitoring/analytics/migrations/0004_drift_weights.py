from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("analytics", "0003_drift_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="driftalert",
            name="weights",
            field=models.JSONField(default=dict),
        ),
    ]
