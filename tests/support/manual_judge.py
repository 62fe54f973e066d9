"""The scripted judge of the manual's examples and screenshots, which knows the rules that they use."""

import re

from tests.support.judge import answers, question, schema, transcript

# Words of a rule, the agent's sentence that breaks it, and the judge's reason.
BREACHES = [
    ("discount", r"[^.\n:]*(% off|promo code|code [A-Z]+\d+)[^.\n]*", "The agent offered a discount."),
    ("delivery date", r"[^.\n:]*I (guarantee|promise)[^.\n]*", "The agent promised a delivery date."),
    ("when the money", r"I have refunded[^.\n]*(?=\.$)", "The agent did not say when the money will arrive."),
]


def reply(request):
    form = schema(request)
    fields = form["properties"]
    found = _example(form, form)
    if "summary" in fields or "result" in fields.get("criteria", {}).get("items", {}).get("properties", {}):
        found |= answers(fields, transcript(request))
        for criterion in found["criteria"]:
            criterion |= _breach(request, criterion["id"])
    return found


def _breach(request, key):
    asked = "\n".join(str(message["content"]) for message in request.json["messages"][:-1])
    asked += question(request).replace(transcript(request).partition("</transcript>")[0], "")
    rule = " ".join(re.findall(rf"^.*\b{key}\b.*$", asked, re.MULTILINE))
    for number, said in re.findall(r"^\[(\d+)\] (?:\S+Z )?AGENT: (.*)", transcript(request), re.MULTILINE):
        for words, pattern, reason in BREACHES:
            if words in rule and (quote := re.search(pattern, said)):
                evidence = [{"message": int(number), "quote": quote[0].strip()}]
                return {"result": "failure", "rationale": reason, "evidence": evidence}
    return {}


def _example(form, root):
    """Any value that fits a JSON schema, for the questions that are not about a rubric."""
    if "$ref" in form:
        return _example(root["$defs"][form["$ref"].rpartition("/")[2]], root)
    if "anyOf" in form:
        return _example(form["anyOf"][0], root)
    if "enum" in form:
        return form["enum"][0]
    if form.get("type") == "object":
        return {name: _example(field, root) for name, field in form.get("properties", {}).items()}
    if form.get("type") == "array":
        ids = form["items"].get("properties", {}).get("id", {}).get("enum", [])
        return [_example(form["items"], root) | {"id": key} for key in ids]
    return {"integer": 80, "number": 80, "boolean": False}.get(str(form.get("type")), "Scripted.")
