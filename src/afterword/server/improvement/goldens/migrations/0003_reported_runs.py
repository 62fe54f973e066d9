from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0003_redaction"),
        ("goldens", "0002_standards"),
    ]

    operations = [
        migrations.AddField(
            model_name="goldenrun",
            name="is_main",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="goldenrun",
            name="link",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="goldenrun",
            name="report_id",
            field=models.CharField(max_length=100, null=True),
        ),
        migrations.AddConstraint(
            model_name="goldenrun",
            constraint=models.UniqueConstraint(fields=("agent", "report_id"), name="one_golden_run_a_report"),
        ),
    ]
