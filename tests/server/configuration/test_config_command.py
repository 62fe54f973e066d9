import json
import random
import shutil
from pathlib import Path

import pytest

from afterword.cli.inputs import read_rubric_file
from afterword.core.errors import InputError
from afterword.formats.goldens import read_goldens
from afterword.server.admin.configuration import services
from afterword.server.improvement.goldens.models import StoredGolden
from afterword.server.platform.accounts.keys import create_key
from afterword.server.platform.accounts.models import Scope
from afterword.server.platform.audit.models import Entry, EntryKind
from afterword.server.platform.web.api import ConflictError
from afterword.server.setup.agents.models import Agent
from afterword.server.setup.rubrics.models import RubricVersion
from afterword.server.setup.rubrics.versions import current_version
from tests.support.samples import CRITICAL, chat

SHOP = Path("settings/shop")
RUBRIC, POLICY, TESTS = SHOP / "rubric.yaml", SHOP / "policy.md", SHOP / "tests.yaml"
AWKWARD = [
    "no",
    "1.0",
    "1.10",
    "007",
    "2026-06-01",
    "tRuE",
    "null",
    "~",
    "1e3",
    "<<",
    "=",
    "- a",
    "a: b",
    "#",
]
AWKWARD += [
    "é",
    "日本語",
    "🙂",
    " ",
    "  \n",
    "\n",
    "\r\n",
    "\r",
    "\t",
    "\x85",
    "\u2028",
    "\ufeff",
    "\x1b",
    "'",
    '"',
]
AWKWARD += ["\\", "---", "\n...\n", "|", "&a", "*a", "\xa0", "\nconversations:"]


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def golden(name, text="Hello", **more):
    step = {"turn_index": 1, "action_type": "INPUT_TEXT", "text_content": text}
    return {"display_name": name, "steps": [step], **more}


def add(shop, test):
    reply = shop.api.post(f"{shop.path}/goldens", test)
    assert reply.status_code == 201, reply.content


def stored():
    tables = (Agent, RubricVersion, StoredGolden)
    return [list(table.objects.order_by("pk").values()) for table in tables]


def saved(agent="shop"):
    return current_version(agent).config


def names():
    return sorted(StoredGolden.objects.values_list("name", flat=True))


@pytest.mark.parametrize("seed", range(12))
def test_pull_then_apply_changes_nothing_whatever_the_content(shop, config, seed):
    rng = random.Random(seed)

    def text():
        return "".join(rng.choices(AWKWARD, k=rng.choice([1, 1, 6])))

    def word():
        return rng.choice([text() + "x" + text(), *AWKWARD[:17]])

    shop.api.send("PATCH", shop.path, {"name": word(), "description": text()})
    shop.configure(
        criteria=[
            {"name": word(), "prompt": word(), "priority": "critical", "source": text()},
            {"name": "Asks", "prompt": "Did the agent mention a refund?", "fails_when": word()},
            {"name": "Guessed", "prompt": "Did the agent offer a discount?"},
            {"name": "Words", "words": ["no", "1.0"], "clauses": ["GDPR, 5.10"]},
            {"name": "Check", "check": {"require": "size(calls) < 3"}},
        ],
        tags=[{"name": word(), "description": text()}],
        policy=(text() + "Rule. " + text()) * rng.choice([1, 600]),
        sampling={"rate": 0.0001, "always": [{"metadata": {"no": rng.choice([1, 1.0, "1.0", True, 1e-7])}}]},
    )
    for number in range(4):
        values = {text(): rng.choice([text(), 1.0, 1e-7, 1e40, 10**40, -0.0, None, [], {}]) for _ in range(6)}
        test = golden(f"{number}{text()}", word(), description=text(), evaluation_id=f"{word()}{number}")
        mock = {"turn_index": 1, "action_type": "INPUT_TOOL_RESPONSE", "tool_name": word()}
        test["steps"].append(mock | {"tool_response_json": values})
        add(shop, test | {"criteria": [{"name": word(), "prompt": word(), "priority": "critical"}]})
    add(shop, {"display_name": "Scenario", "scenario": {"goal": word()}, "rules": {"min_similarity": 0}})
    before = stored()
    config("pull")
    if seed % 2:
        for file in SHOP.iterdir():
            file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert "agree" in config("diff")
    assert "nothing to change" in config("apply", "--force")
    assert "up to date" in config("pull")
    assert stored() == before
    assert not Entry.objects.filter(route="api:apply_settings").exists()


def test_other_commands_read_the_files_as_they_are(shop, config):
    shop.configure(policy="Never give discounts.")
    add(shop, golden("Greeting"))
    config("pull")
    assert "priority: Critical" in RUBRIC.read_text()
    rubric = read_rubric_file(RUBRIC)
    assert (rubric.criteria, rubric.policy) == (saved().criteria, "Never give discounts.")
    assert read_goldens(TESTS.read_bytes(), TESTS.name).goldens == [StoredGolden.objects.get().golden]


def test_a_rubric_takes_the_policy_beside_it_only_if_it_names_it(tmp_path):
    file, plain = tmp_path / "rubric.yaml", "criteria: []\n"
    (tmp_path / "policy.md").write_text("Private.")
    file.write_text(plain)
    assert read_rubric_file(file).policy == ""
    for lines, message in [
        ("policy_file: ../secret.md", "can only be policy.md"),
        ("policy_file: policy.md\npolicy: Other.", "keep one"),
    ]:
        file.write_text(plain + lines)
        with pytest.raises(InputError, match=f"rubric.yaml, policy_file: .*{message}"):
            read_rubric_file(file)
    file.write_text(plain + "policy_file: policy.md")
    assert read_rubric_file(file).policy == "Private."
    (tmp_path / "policy.md").unlink()
    with pytest.raises(InputError, match="is missing"):
        read_rubric_file(file)


def test_a_deleted_agent_comes_back_only_by_force(shop, config):
    config("pull")
    pulled = shop.api.get(f"{shop.path}/settings").json()
    Agent.objects.all().delete()
    assert "was deleted since it was pulled" in config("diff", status=1)
    assert "was deleted since it was pulled" in config("apply", status=1)
    body = {"settings": pulled["settings"], "base": pulled["base"]}
    assert shop.api.send("PUT", f"{shop.path}/settings", body).status_code == 409
    assert not Agent.objects.exists()
    config("apply", "--force")
    assert "agree" in config("diff")


def test_an_edit_is_shown_applied_as_one_version_and_audited(shop, config):
    config("pull")
    ids, number = [c.id for c in saved().criteria], current_version("shop").number
    edit(RUBRIC, "name: Polite", "name: Courteous")
    edit(SHOP / "sampling.yaml", "rate: 1.0", "rate: 0.5")
    edit(SHOP / "redaction.yaml", "emails: outbound", "emails: judge")
    POLICY.write_text("Be kind.\n")
    TESTS.write_text(json.dumps([golden("Greeting")]))
    assert "-  name: Polite\n+  name: Courteous\n" in config("diff", status=1)
    config("apply")
    assert ([c.id for c in saved().criteria], current_version("shop").number) == (ids, number + 1)
    assert (saved().policy, saved().sampling.rate, names()) == ("Be kind.", 0.5, ["Greeting"])
    entry = Entry.objects.get(route="api:apply_settings", kind=EntryKind.CHANGED)
    assert entry.details["tests"] == "1 added"
    assert all(word in str(entry.details["changes"]) for word in ("criteria", "policy", "50%", "Redaction"))
    config("diff")


def test_ci_applies_merge_after_merge_without_a_new_lock_until_someone_edits_in_the_browser(shop, config):
    config("pull")
    lock = (SHOP / "afterword.lock").read_bytes()
    for policy in ("One.", "Two.", ""):
        POLICY.write_text(policy)
        config("apply")
        assert saved().policy == policy
    assert (SHOP / "afterword.lock").read_bytes() == lock
    shop.configure(policy="From the browser.")
    edit(RUBRIC, "name: Polite", "name: Courteous")
    assert "policy.md is newer on the server" in config("apply")
    assert (saved().policy, saved().criteria[1].name) == ("From the browser.", "Courteous")
    POLICY.write_text("Three.")
    edit(RUBRIC, "name: Courteous", "name: Kind")
    before = stored()
    assert "policy.md differs from an edit on the server" in config("apply", status=1)
    assert stored() == before
    config("apply", "--force")
    assert saved().policy == "Three."


def test_a_rollback_in_the_browser_holds_until_it_is_pulled(shop, config):
    config("pull")
    POLICY.write_text("Risky.")
    config("apply")
    shop.configure(policy="")
    config("apply")
    assert saved().policy == ""
    config("pull")
    POLICY.write_text("Safer.")
    config("apply")
    assert saved().policy == "Safer."


def test_a_stale_checkout_cannot_overwrite_a_browser_edit_that_another_has_built_on(shop, config):
    config("pull", folder="stale")
    shop.configure(policy="From the browser.")
    config("pull")
    POLICY.write_text("From the browser, and more.")
    config("apply")
    Path("stale/shop/policy.md").write_text("Something else.")
    config("apply", folder="stale", status=1)


def test_an_outdated_checkout_keeps_what_ci_applied_and_a_revert_in_ci_undoes_it(shop, config, monkeypatch):
    keys = {name: create_key(name) for name in ("main", "laptop", "other")}

    def as_key(name, *arguments, **options):
        monkeypatch.setenv("AFTERWORD_API_KEY", keys[name])
        return config(*arguments, **options)

    config("pull")
    shutil.copytree("settings", "outdated")
    POLICY.write_text("Merged.")
    TESTS.write_text(json.dumps([golden("Merged")]))
    as_key("other", "apply")
    as_key("main", "apply")
    edit(Path("outdated/shop/sampling.yaml"), "rate: 1.0", "rate: 0.5")
    Path("outdated/shop/tests.yaml").write_text("[]")
    assert "policy.md is newer" in as_key("laptop", "apply", "--delete-tests", folder="outdated")
    assert (saved().policy, saved().sampling.rate, names()) == ("Merged.", 0.5, ["Merged"])
    POLICY.write_text("")
    as_key("main", "apply")
    assert (saved().policy, saved().sampling.rate) == ("", 0.5)
    as_key("laptop", "pull", folder="outdated")
    assert "Merged" in Path("outdated/shop/tests.yaml").read_text()


def test_an_edit_that_arrives_after_the_check_is_not_overwritten(shop, config, monkeypatch):
    config("pull")
    POLICY.write_text("From git.")
    lock = services.lock
    monkeypatch.setattr(services, "lock", lambda agent: (shop.configure(policy="Just now."), lock(agent)))
    assert "edited on the server too: policy" in config("apply", status=1)


def test_a_failure_halfway_changes_nothing(shop, config, monkeypatch):
    def fail(*_):
        raise ConflictError("Stopped.")

    config("pull")
    POLICY.write_text("New.")
    before = stored()
    monkeypatch.setattr(services, "_save_tests", fail)
    config("apply", status=1)
    assert stored() == before


def test_pull_spares_edits_that_were_not_applied_and_the_comments_of_unchanged_files(shop, config):
    config("pull")
    RUBRIC.write_text("# Ours.\n" + RUBRIC.read_text())
    POLICY.write_text("Mine.")
    assert "policy.md has edits that were not applied" in config("pull", status=1)
    assert POLICY.read_text() == "Mine."
    config("apply")
    shop.configure(policy="Theirs.")
    config("pull")
    assert (POLICY.read_text(), RUBRIC.read_text()[:7]) == ("Theirs.\n", "# Ours.")


def test_a_missing_file_changes_nothing(shop, config):
    shop.configure(policy="Keep.", sampling={"rate": 0.5})
    add(shop, golden("Greeting"))
    config("pull")
    before = stored()
    for name in ("agent.yaml", "rubric.yaml", "policy.md", "sampling.yaml", "tests.yaml"):
        (SHOP / name).unlink()
    config("apply", "--force", "--delete-tests")
    assert stored() == before


def test_only_a_test_that_left_the_file_is_deleted_and_only_when_asked(shop, config):
    add(shop, golden("Old"))
    config("pull")
    add(shop, golden("From the browser"))
    TESTS.write_text("[]\n")
    assert "--delete-tests" in config("apply")
    assert names() == ["From the browser", "Old"]
    config("apply", "--delete-tests", "--force")
    assert names() == ["From the browser"]


def test_a_test_that_was_deleted_in_the_browser_does_not_come_back(shop, config):
    add(shop, golden("Old", evaluation_id="old"))
    config("pull")
    shop.api.send("DELETE", f"{shop.path}/goldens/old")
    config("apply")
    assert names() == []


def test_tests_made_from_conversations_stay_out_of_git(shop, config):
    shop.send(chat(question="I am Jane Doe."))
    made = shop.api.post(f"{shop.path}/golden-from-conversation", {"conversation_id": "c-1"}).json()["golden"]
    recorded = golden("Recorded", recording={"history": [{"role": "user", "content": "I am Jane Doe."}]})
    add(shop, recorded)
    assert "(2) stay on the server" in config("pull")
    assert not any("Jane" in file.read_text() for file in SHOP.iterdir())
    before = stored()
    TESTS.write_text("[]")
    config("apply", "--force", "--delete-tests")
    for copy in (made, recorded | {"display_name": "A copy"}):
        TESTS.write_text(json.dumps([copy]))
        assert "was made from a conversation" in config("apply", "--force", status=2)
    assert stored() == before


def test_redaction_before_storage_changes_only_when_confirmed(shop, config):
    config("pull")
    for old, new, warning in [("outbound", "storage", "for good"), ("storage", "judge", "unredacted")]:
        edit(SHOP / "redaction.yaml", f"cards: {old}", f"cards: {new}")
        assert warning in config("apply", "--force", status=1)
        body = {"settings": {"redaction": {"cards": new}}, "force": True}
        assert shop.api.send("PUT", f"{shop.path}/settings", body).status_code == 400
        config("apply", "--confirm-redaction")
        assert Agent.objects.get().redaction["cards"] == new


def test_a_folder_that_is_written_by_hand_or_copied_creates_an_agent(config):
    SHOP.mkdir(parents=True)
    RUBRIC.write_text("criteria:\n- {name: Polite, prompt: The agent was polite.}\n")
    config("apply")
    first = saved().criteria[0].id
    edit(RUBRIC, "was polite", "was very polite")
    config("apply")
    assert (saved().criteria[0].id, saved().criteria[0].prompt) == (first, "The agent was very polite.")
    config("pull")
    shutil.copytree(SHOP, "settings/twin")
    assert "change the id in one" in config("apply", status=2)
    edit(Path("settings/twin/agent.yaml"), "id: shop", "id: twin")
    config("apply")
    assert saved("twin") == saved()


def test_awkward_ids_get_folders_that_every_system_can_hold(api, config):
    ids = ["Shop", "shop", "con", "a:b", "a..", "日本" * 50]
    for agent_id in ids:
        assert api.post("/agents", {"id": agent_id}).status_code == 201
    config("pull")
    folders = {path.name.lower() for path in Path("settings").iterdir()}
    assert len(folders) == len(ids)
    assert all(name.isascii() and name.replace("-", "").isalnum() and name != "con" for name in folders)
    config("diff")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("rubric.yaml", "criteria:\n- name: [", "rubric.yaml, line 2"),
        ("rubric.yaml", "", "rubric.yaml: is not a rubric"),
        ("rubric.yaml", "criteria: []\nsampling: {rate: 0.1}", "rubric.yaml, sampling: is no key"),
        ("rubric.yaml", "criteria: [{name: A, check: {require: 'a b'}}]", "rubric.yaml, criteria[0].check"),
        ("rubric.yml", "criteria: []", "rubric.yml: would not be read"),
        ("sampling.yaml", "rate: 10%", "sampling.yaml, rate:"),
        ("sampling.yaml", "rate: 1\nrate: 0", "sampling.yaml, line 2"),
        ("redaction.yaml", "", "redaction.yaml: should have lines"),
        ("redaction.yaml", "cards: off", "redaction.yaml, cards: cannot be off"),
        ("agent.yaml", "name: Shop\nmodel_name: nobody", "agent.yaml, model_name: should be a judge"),
        ("agent.yaml", "name: Shop\nowner_email: me", "agent.yaml, owner_email:"),
        ("policy.md", "<<<<<<< HEAD\nA\n=======\nB\n>>>>>>> main\n", "policy.md, line 1: "),
        ("policy.md", "A\n<<<<<<< Updated upstream\nB\n=======\n>>>>>>> Stashed\n", "policy.md, line 2: "),
        ("tests.yaml", "- {display_name: A, steps: [{turn_index: 1}]}", "tests.yaml, [0].steps[0]"),
        ("tests.yaml", json.dumps([golden("A", tag="x")]), "tests.yaml, [0].tag: "),
        ("afterword.lock", "base: [", "afterword.lock, line 1"),
    ],
)
def test_a_bad_file_is_named_and_no_agent_is_changed(shop, other_shop, config, name, text, message):
    config("pull")
    Path("settings/other/policy.md").write_text("Fine.")
    (SHOP / name).write_text(text)
    before = stored()
    assert f"{SHOP}/{message}" in config("apply", status=2)
    assert stored() == before


def test_a_read_key_can_pull_and_diff_but_not_apply(shop, config, monkeypatch):
    monkeypatch.setenv("AFTERWORD_API_KEY", create_key("reader", Scope.READ, "shop"))
    config("pull")
    POLICY.write_text("New.")
    config("diff", status=1)
    assert "needs the scope admin" in config("apply", status=2)


def test_flips_are_free_where_code_decides_and_need_consent_where_a_judge_does(
    shop, config, work, judge, monkeypatch
):
    shop.send(chat("a", CRITICAL), chat("b"))
    work()
    monkeypatch.setattr("afterword.cli.config_flips._wait", work)
    config("pull")
    asked = len(judge.requests)
    edit(RUBRIC, "priority: Critical", "priority: Warning")
    output = config("diff", "--flips", status=1)
    assert "1 of 2 recent grades would flip" in output
    assert "1 from Critical to Warning" in output
    edit(RUBRIC, "was polite", "was very polite")
    assert "Nothing was tried or spent" in config("diff", "--flips", status=1)
    work()
    assert len(judge.requests) == asked
    assert "of 2 recent grades would flip" in config("diff", "--flips", "--spend", status=1)
    assert len(judge.requests) > asked


def test_tests_that_are_too_large_for_yaml_move_to_json_lines(shop, config, monkeypatch):
    add(shop, golden("First"))
    config("pull")
    add(shop, golden("Second"))
    monkeypatch.setattr("afterword.formats.settings_folder.MAX_YAML_CHARACTERS", 100)
    config("pull")
    assert [file.name for file in SHOP.glob("tests.*")] == ["tests.jsonl"]
    edit(SHOP / "tests.jsonl", '"Second"', '"Last"')
    config("apply")
    assert names() == ["First", "Last"]
