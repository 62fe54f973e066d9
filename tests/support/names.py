"""A spaCy model that knows a few names by heart. `benchmarks/redaction.py` tries the real one."""


def tiny_model(folder):
    import spacy

    model = spacy.blank("en")
    people = ["Dana Whitfield", "Dana", "Shop", "Traceback", "dana_77"]
    model.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": name} for name in people])
    model.to_disk(folder)
    return str(folder)
