from collections import defaultdict

from afterword.server.api import api


def classes_in(schema):
    """Yield the models and enumerations in a Pydantic core schema."""
    if isinstance(schema, dict):
        if schema.get("type") in ("model", "enum"):
            yield schema["cls"]
        yield from classes_in(list(schema.values()))
    elif isinstance(schema, list | tuple):
        for part in schema:
            yield from classes_in(part)


def test_no_two_schemas_share_a_name():
    """The OpenAPI document has one entry for each name, so one would be described as the other."""
    paths = [path for _, router in api._routers for path in router.path_operations.values()]
    models = [m for p in paths for o in p.operations for m in (*o.models, *o.response_models.values()) if m]
    by_name = defaultdict(set)
    for found in classes_in([getattr(model, "__pydantic_core_schema__", None) for model in models]):
        by_name[found.__name__].add(found.__module__)
    documented = api.get_openapi_schema()["components"]["schemas"]
    assert len(by_name.keys() & documented) > 100
    shared = [f"{module}.{name}" for name in documented if len(by_name[name]) > 1 for module in by_name[name]]
    assert not shared, " ".join(shared)
