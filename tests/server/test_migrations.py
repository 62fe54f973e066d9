from django.apps import apps
from django.db.migrations.autodetector import MigrationAutodetector
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import ProjectState


def test_the_migrations_match_the_models():
    loader = MigrationLoader(None)
    assert (
        MigrationAutodetector(loader.project_state(), ProjectState.from_apps(apps)).changes(loader.graph)
        == {}
    )
