from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("retention", "0003_record_digest_index"),
    ]

    operations = [
        migrations.AddField(
            model_name="erasurerecord",
            name="fingerprint",
            field=models.CharField(blank=True, default="", max_length=120),
        ),
        migrations.AddField(
            model_name="erasurerecord",
            name="original_digest",
            field=models.CharField(blank=True, default="", max_length=32),
        ),
        migrations.AddIndex(
            model_name="erasurerecord",
            index=models.Index(fields=["original_digest"], name="erasure_record_by_original"),
        ),
    ]
