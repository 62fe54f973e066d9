from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evaluations", "0008_counted_segments"),
    ]

    operations = [
        migrations.AddField(
            model_name="conversationsummary",
            name="grade_weight",
            field=models.FloatField(db_default=1, default=1),
        ),
        migrations.AddField(
            model_name="conversationsummary",
            name="probability",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="conversationsummary",
            name="sampled",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="conversationsummary",
            name="weight",
            field=models.FloatField(db_default=1, default=1),
        ),
        migrations.AddField(
            model_name="rollup",
            name="extra_squares",
            field=models.BigIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="rollup",
            name="extra_weight",
            field=models.BigIntegerField(db_default=0),
        ),
    ]
