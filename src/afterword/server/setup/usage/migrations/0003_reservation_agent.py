from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("usage", "0002_reservation_by_key"),
    ]

    operations = [
        migrations.AddField(
            model_name="reservation",
            name="agent_id",
            field=models.CharField(default="", max_length=100),
        ),
    ]
