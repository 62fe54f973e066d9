import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("alerts", "0003_channel_type"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="delivery",
            name="recipient",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="channel",
            name="channel_type",
            field=models.CharField(
                choices=[
                    ("slack", "Slack"),
                    ("email", "Email"),
                    ("webhook", "Webhook"),
                    ("channel", "Slack channel"),
                ],
                db_column="medium",
                max_length=10,
                primary_key=True,
                serialize=False,
            ),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="channel_type",
            field=models.CharField(
                choices=[
                    ("slack", "Slack"),
                    ("email", "Email"),
                    ("webhook", "Webhook"),
                    ("channel", "Slack channel"),
                ],
                db_column="medium",
                max_length=10,
            ),
        ),
    ]
