"""Have the conversations that are already stored wait for a topic."""

from django.db import migrations

QUEUE_ALL = """
    INSERT INTO topics_placement (conversation_id, agent_id, waiting)
    SELECT id, agent_id, TRUE FROM conversations_conversation WHERE never_evaluated = ''
"""


class Migration(migrations.Migration):
    dependencies = [("topics", "0001_initial")]

    operations = [migrations.RunSQL(QUEUE_ALL, migrations.RunSQL.noop)]
