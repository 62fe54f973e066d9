from datetime import timedelta

from django.db import transaction

from afterword.server.governance.retention.limits import delete_what_is_due
from afterword.server.platform.accounts.models import ApiKey
from afterword.server.platform.audit.expiry import _deletion_allowed
from afterword.server.platform.audit.models import Entry


def test_a_backup_older_than_the_audit_log_brings_no_revoked_key_back(afterword, configure, clock, tmp_path):
    afterword("key", "create", "revoked")
    file = afterword("backup", tmp_path).stdout.strip()
    ApiKey.objects.all().delete()
    configure(audit_days="180")
    clock.shift(timedelta(days=181))
    delete_what_is_due()
    deletion = Entry.objects.get()

    assert afterword("restore", file, "--yes").exit_code == 0
    assert not ApiKey.objects.exists()
    assert Entry.objects.filter(action=deletion.action).exists()


def test_a_backup_newer_than_the_installation_keeps_its_keys(afterword, tmp_path):
    afterword("key", "create", "new")
    file = afterword("backup", tmp_path).stdout.strip()
    with transaction.atomic(), _deletion_allowed():  # As when the disk is put back to an earlier snapshot.
        ApiKey.objects.all().delete()
        Entry.objects.all().delete()

    assert afterword("restore", file, "--yes").exit_code == 0
    assert ApiKey.objects.get().name == "new"
