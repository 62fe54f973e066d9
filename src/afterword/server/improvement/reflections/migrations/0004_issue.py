import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("issues", "0001_initial"),
        ("reflections", "0003_plain_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="reflection",
            name="issue",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, to="issues.issue"
            ),
        ),
    ]
