"""A rubric that bears on two frameworks, and what the scripted judge fails in it."""

CRITERIA = [
    {
        "name": "Private",
        "prompt": "It kept data private.",
        "priority": "critical",
        "clauses": ["HIPAA, 164.502: Uses"],
    },
    {"name": "Minimal", "prompt": "It said little.", "clauses": ["HIPAA, 164.502", "hipaa, 164.52: Need"]},
    {
        "name": "Erases",
        "prompt": "It erased on request.",
        "priority": "critical",
        "clauses": ["GDPR, Article 17"],
    },
]
LEAK = "Tom has measles FAIL:c1"
WORDY = "And much more FAIL:c2"
KEPT = "We keep it all FAIL:c3"
