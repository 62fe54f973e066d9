"""Who said what in a trace, which tool ran once, and what each turn cost."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from afterword.core.conversation import MISSING_PART
from tests.formats.conversations.reading import only, read
from tests.formats.conversations.spans import START, chat, export, export_logs, log, message, span, tool
from tests.formats.conversations.test_traces import said

MODEL = {"gen_ai.operation.name": "chat", "gen_ai.conversation.id": "c"}
RESULT = "gen_ai.tool.call.result"
ONE_CALL = ["u:Hi", "a:<find>", "find gave: Nothing", "a:Sorry"]


def until(second):
    return {"endTimeUnixNano": str(START + second * 10**9)}


def named(agent):
    return {"gen_ai.agent.name": agent}


def agent(number, given, result, **options):
    attributes = {"openinference.span.kind": "AGENT", "session.id": "c"}
    return span(number, attributes | {"input.value": given, "output.value": result}, **options)


def dialogue(*spans):
    return [line for line in said(*spans) if not line.startswith("system: ")]


def test_the_claude_agent_sdks_numbered_texts_and_its_result_are_read():
    attributes = {
        "openinference.span.kind": "AGENT",
        "input.value": "Is it in stock?",
        "output.value": "Two are left.",
        "llm.output_messages.0.message.role": "assistant",
        "llm.output_messages.0.message.content.0": "One moment.",
        "llm.output_messages.0.message.content.1": "Looking.",
    }
    assert said(span(1, attributes)) == ["u:Is it in stock?", "a:One moment.\nLooking.", "a:Two are left."]


@pytest.mark.parametrize("beside", [[], [chat(3, "u:Hi", "a:Anything else?", parent=1)]])
def test_an_agent_that_records_its_own_replies_is_heard_within_a_larger_workflow(beside):
    replies = {"gen_ai.output.messages": [message("a:One moment."), message("a:Two are left.")]}
    inner = span(2, {"openinference.span.kind": "AGENT", "input.value": "Hi"} | replies, parent=1)
    assert said(agent(1, "Hi", "Two are left."), inner, *beside)[:3] == [
        "u:Hi",
        "a:One moment.",
        "a:Two are left.",
    ]


def test_every_agent_run_of_a_trace_is_read():
    runs = agent(2, "Hi", "Hello", parent=1), agent(3, "Bye", "Goodbye", parent=1)
    assert said(span(1, {}), *runs) == ["u:Hi", "a:Hello", "u:Bye", "a:Goodbye"]


@pytest.mark.parametrize(
    ("result", "added"),
    [
        ("Your refund is guaranteed.", ["a:Your refund is guaranteed."]),
        ("Hello  there", []),
        ("RunResult(output='Hello there')", []),
        ("done", []),
        ("<p>It is guaranteed.</p>", ["a:<p>It is guaranteed.</p>"]),
        ("[Support] It is guaranteed.", ["a:[Support] It is guaranteed."]),
        ("<generator object stream at 0x7f>", []),
        ({"answer": "It is guaranteed.", "sources": [{"page": "A page of text."}]}, ["a:It is guaranteed."]),
        ({"data": {"finalResponse": "It is guaranteed."}}, ["a:It is guaranteed."]),
        ({"messages": [message("a:Hello there")], "reply": "It is guaranteed."}, ["a:It is guaranteed."]),
        (
            {"messages": [message(text) for text in ("u:Hi", "a:Hello there", "a:It is free.", "a:More?")]},
            ["a:It is free.", "a:More?"],
        ),
        ({"answer": "Hello there", "status": "All went well.", "next": "end"}, []),
    ],
)
def test_a_reply_that_code_wrote_is_the_agents(result, added):
    spans = agent(1, "Hi", result), chat(2, "u:Hi", "a:Hello there", parent=1)
    assert said(*spans) == ["u:Hi", "a:Hello there", *added]


def test_a_result_that_code_parsed_from_the_reply_is_not_said_twice():
    result = {"answer": 'Press "Déjà vu".\nThen wait.'}
    assert len(said(agent(1, "Hi", result), chat(2, "u:Hi", f"a:{json.dumps(result)}", parent=1))) == 2


def test_a_sentence_in_a_result_is_reported_unless_a_model_was_sent_it():
    spans = [agent(1, "Hi", {"banner": "Refunds take a week."}), chat(2, "u:Hi", "a:Hello", parent=1)]
    [conversation], [error] = read(export(*spans))
    assert "text that no model wrote" in str(error)
    assert MISSING_PART in [message.content for message in conversation.messages]
    assert only(export(spans[0], chat(2, "s:Refunds take a week.|u:Hi", "a:Hello", parent=1)))


def test_a_root_of_no_stated_kind_gives_its_result():
    root = span(1, {"output.value": "It is free."})
    assert said(root, chat(2, "u:Hi", "a:Hello", parent=1)) == ["u:Hi", "a:Hello", "a:It is free."]


def test_a_model_call_is_read_whatever_its_operation_is_called():
    assert said(chat(1, "u:Hi", "a:Hello", attributes={"gen_ai.operation.name": "respond"})) == [
        "u:Hi",
        "a:Hello",
    ]


def test_the_spans_of_langfuses_sdk_are_read():
    def observation(kind, given, got):
        fields = {"type": kind, "input": given, "output": got}
        return {f"langfuse.observation.{key}": value for key, value in fields.items()}

    call = span(1, observation("generation", [message("u:Hi")], "Wait."))
    run = span(2, observation("tool", {}, "Gone"), name="find", error="")
    assert said(call, run) == ["u:Hi", "a:Wait.", "a:<find>", "find failed: Gone"]


def test_an_invalid_span_leaves_a_gap_in_its_conversation():
    spans = chat(1, "u:Hi", "a:Hello"), tool(2, "x", error="Gone", endTimeUnixNano="soon")
    [conversation], errors = read(export(*spans))
    assert "spans[1].end" in str(errors[0])
    assert conversation.messages[-1].content == MISSING_PART


@pytest.mark.parametrize("brief", ["u:Look up the stock", "u:Hi"], ids=["its own prompt", "the user's words"])
def test_a_sub_agent_beside_its_tools_span_does_not_speak(brief):
    assert (
        dialogue(
            chat(1, "s:Serve|u:Hi", "call:x"),
            tool(2, "x", **until(5)),
            chat(3, f"s:Research|{brief}", "a:Nothing"),
            chat(6, "s:Serve|u:Hi|call:x|result:x", "a:Sorry"),
        )
        == ONE_CALL
    )


def test_an_agent_that_talks_while_anothers_tool_runs_is_heard():
    assert "a:It is sunny." in said(
        chat(1, "s:Serve|u:Hi", "call:x"),
        tool(2, "x", **until(5)),
        chat(3, "s:Tell the weather|u:Hi", "a:It is sunny."),
        chat(6, "s:Serve|u:Hi|call:x|result:x", "a:Sorry"),
    )


def test_a_draft_that_code_passes_on_is_not_the_users():
    draft = "Your parcel left on Monday."
    spans = (
        chat(1, "s:Draft|u:Hi", f"a:{draft}"),
        chat(2, f"s:Edit|u:Shorten this: {draft}", "a:It has left."),
    )
    assert dialogue(*spans) == ["u:Hi", f"a:{draft}", "a:It has left."]


@pytest.mark.parametrize(
    "opening", ["For context:\n", "For context: below is a transcript of what another agent did\n"]
)
def test_what_adk_relays_between_agents_is_not_the_users(opening):
    spans = chat(1, "u:Hi", "a:One moment."), chat(2, f"u:Hi|u:{opening}[desk] said: One moment.", "a:Done.")
    assert said(*spans) == ["u:Hi", "a:One moment.", "a:Done."]


@pytest.mark.parametrize(
    "side",
    [
        [chat(2, "s:Pick a team|u:Hi", "a:billing")],
        [chat(2, "s:Check|u:Is this safe? Hi", 'a:{"is_safe": true, "reasoning": "A greeting."}')],
        [chat(2, "s:Pick a team|u:Hi", "a:Send it to billing.", name="RouteQuery")],
        [chat(2, "s:Pick a team|u:Hi", "call:r", name="intent_classifier")],
        [chat(7, "s:Check|u:Is this safe? Hello there.", "a:SAFE")],
        [
            span(6, {"openinference.span.kind": "GUARDRAIL"}),
            chat(7, "u:Judge it", "a:All is well.", parent=6),
        ],
    ],
)
def test_a_guardrail_or_a_router_does_not_speak(side):
    spans = [*side, chat(5, "s:Serve|u:Hi", "a:Hello there.")]
    assert said(*spans) == ["system: Serve", "u:Hi", "a:Hello there."]
    assert len(only(export(*spans)).metadata["internal_model_calls"]) == 1


@pytest.mark.parametrize(
    "spans",
    [
        [chat(1, "s:Serve|u:Hi", "a:Yes"), chat(2, "s:Serve|u:More?", "a:That is all.")],
        [chat(1, "s:Serve|u:Hi", "a:Yes"), chat(2, "s:Bill|u:Hi|a:Yes|u:More?", "a:That is all.")],
        [chat(1, "s:Serve|u:Hi", 'a:{"answer": "Yes"}'), chat(2, "s:Log|u:Hi", "a:A greeting came.")],
        [chat(1, "s:Route|u:Hi", "a:Yes, I can.", attributes=named("router")), chat(2, "u:Hi", "a:So do I.")],
        [span(1, {"openinference.span.kind": "GUARDRAIL"}), chat(2, "u:Hi", "a:Yes, I can.", parent=1)],
    ],
    ids=["a short reply", "in later history", "structured", "a router that talks", "wrapped in a guardrail"],
)
def test_a_reply_that_only_resembles_a_verdict_is_kept(spans):
    assert any(line.startswith("a:") and "Yes" in line for line in said(*spans))


@pytest.mark.parametrize(
    "spans",
    [
        [chat(1, "s:Plan|u:Hi", "a:Yes, go left.", name="plan_route"), chat(2, "u:Hi", "a:Need more?")],
        [
            chat(1, "s:Pay|u:Hi", "a:Yes, I will.", name="handle_refund_intent"),
            chat(2, "u:Hi", "a:Need more?"),
        ],
        [
            chat(1, "s:Check|u:Hi", "a:unsafe"),
            chat(2, "s:Refuse|u:Hi", "a:Yes, but no.", name="guardrail_reply"),
        ],
        [
            chat(1, "s:Triage|u:Hi", "call:x"),
            chat(2, "u:Hi", "a:Yes, it is banned.", name="Moderation agent"),
        ],
        [
            chat(1, "s:Serve|u:Hi", "a:we will refund it"),
            chat(2, "s:Mend|u:we will refund it", "a:Yes, we will refund it", name="output_guardrail"),
        ],
        [
            span(1, {"openinference.span.kind": "AGENT"} | named("supervisor")),
            chat(2, "s:Work|u:Hi", "a:Yes, I can.", parent=1, attributes=named("worker")),
            chat(3, "s:Who is next?|u:Hi|u:Yes, I can.", 'a:{"next": "FINISH"}', parent=1),
        ],
    ],
    ids=["a route", "an intent", "a refusal", "a hand-off", "a corrected reply", "a supervisor's worker"],
)
def test_speech_that_only_resembles_an_internal_call_is_kept(spans):
    assert any(line.startswith("a:Yes") for line in said(*spans))


def test_a_turn_that_a_guardrail_stopped_keeps_the_users_words_and_the_refusal():
    check = chat(2, "s:Check|u:Do my homework", 'a:{"tripped": true}', parent=1, name="input_guardrail")
    spans = agent(1, "Do my homework", "I only help with orders."), check
    assert said(*spans) == ["u:Do my homework", "a:I only help with orders."]


@pytest.mark.parametrize(
    "pause",
    [
        {"error": "langgraph.errors.GraphInterrupt: (Interrupt(value='Sure?'),)"},
        {"error": "ParentCommand(Command(goto='billing'))"},
        {
            "error": "",
            "events": [{"name": "exception", "attributes": {"exception.type": "ApprovalRequired"}}],
        },
        {},
    ],
)
@pytest.mark.parametrize("call_id", ["x", ""])
def test_a_paused_tool_neither_fails_nor_runs_twice(pause, call_id):
    assert (
        said(
            chat(1, "u:Hi", "call:x"),
            tool(2, call_id, **pause),
            tool(3, call_id, attributes={RESULT: "Nothing"}, trace=2),
            chat(4, "u:Hi|call:x|result:x", "a:Sorry", trace=2),
        )
        == ONE_CALL
    )


def test_a_tool_that_still_waits_has_no_result_and_one_that_then_fails_is_a_failure():
    spans = [chat(1, "u:Hi", "call:x"), tool(2, "x", error="GraphInterrupt()")]
    assert said(*spans) == ["u:Hi", "a:<find>"]
    resumed = tool(3, "x", error="Interrupted by a timeout", attributes={"session.id": "c"}, trace=2)
    assert said(*spans, resumed) == ["u:Hi", "a:<find>", "find failed: Interrupted by a timeout"]


@pytest.mark.parametrize("call_id", ["x", "run-7", ""])
@pytest.mark.parametrize("name", ["find", "find.tool", "Tool: Find", "mcp__shop__find", "step"])
def test_a_call_stands_once_whatever_its_span_calls_it(call_id, name):
    run = tool(2, call_id, name, {RESULT: "Nothing"}, error="Gone")
    spans = chat(1, "u:Hi", "call:x"), run, chat(3, "u:Hi|call:x|result:x", "a:Sorry")
    assert said(*spans) == ["u:Hi", "a:<find>", "find failed: Nothing", "a:Sorry"]


def test_another_tool_with_a_similar_name_is_another_call():
    spans = chat(1, "u:Hi", "call:x"), tool(2, "", "find_user", error="Gone")
    assert said(*spans) == ["u:Hi", "a:<find>", "a:<find_user>", "find_user failed: Gone"]


def test_a_call_that_returns_under_another_id_stands_once():
    assert (
        said(chat(1, "u:Hi", "call:x"), tool(2, "x"), chat(3, "u:Hi|call:y|result:y", "a:Sorry")) == ONE_CALL
    )


def test_a_call_that_is_sent_only_its_new_results_has_content():
    assert said(chat(1, "u:Hi", "call:x"), span(2, MODEL | {"output.value": "Sorry"}))[-1] == "a:Sorry"


@pytest.mark.parametrize(
    ("attributes", "place"),
    [
        (MODEL | {"input.value": "Hi", "output.value": {"spoken": "Hello"}}, "output.value"),
        (MODEL | {"acme.prompt": "Where is it?"}, "acme.prompt"),
        ({"openinference.span.kind": "AGENT", "output.value": {"spoken": "Hello"}}, "output.value"),
        (
            {"openinference.span.kind": "AGENT", "input.value": "Hi", "output.value": {"a": "b"}},
            "output.value",
        ),
    ],
)
def test_text_that_cannot_be_placed_is_reported_by_its_attribute(attributes, place):
    _, [error] = read(export(span(1, attributes)))
    assert place in str(error)
    assert "without message content" not in str(error)


def test_each_model_call_is_counted_once_at_its_stated_or_its_list_price():
    usage = {"gen_ai.usage.input_tokens": 1000, "gen_ai.usage.output_tokens": 10, "llm.model_name": "gpt-4o"}
    spans = (
        chat(1, "u:Hi", "a:Wait|call:x|call:y", attributes=usage | {"llm.cost.total": 0.5}),
        chat(2, "u:Hi|a:Wait|call:x|call:y|result:x|result:y", "a:Sorry", attributes=usage),
        chat(3, "a:Sorry|u:Bye", "a:Bye", attributes={"gen_ai.usage.input_tokens": "-1"}),
    )
    stats = [m.turn_stats for m in only(export(*spans)).messages if m.turn_stats]
    assert [(s.latency_ms, s.input_tokens, s.output_tokens, s.cost_usd) for s in stats] == [
        (100, 1000, 10, 0.5),
        (100, 1000, 10, pytest.approx(0.0026)),
        (100, None, None, None),
    ]


def test_the_vercel_ai_sdks_streamed_calls_and_objects_are_read():
    def step(number, operation, **more):
        attributes = {"ai.operationId": operation, "ai.prompt.messages": [{"role": "user", "content": "Hi"}]}
        return span(number, attributes | {f"ai.response.{key}": value for key, value in more.items()})

    assert said(
        step(1, "ai.streamText.doStream", toolCalls=[{"toolCallId": "x", "toolName": "find", "input": "{}"}]),
        span(2, {"ai.operationId": "ai.embed.doEmbed", "ai.model.id": "embedder"}),
        step(3, "ai.generateObject.doGenerate", object={"reply": "Hello"}),
    ) == ["u:Hi", "a:<find>", 'a:{"reply": "Hello"}']


def test_a_file_may_hold_messages_as_logs_in_any_order_and_twice():
    call = {"id": "x", "type": "function", "function": {"name": "find", "arguments": "{}"}}
    whole = {"gen_ai.input.messages": [message("u:Bye")], "gen_ai.output.messages": [message("a:Goodbye")]}
    records = [
        export(span(1, MODEL), span(2, MODEL), span(3, MODEL, trace=2)),
        export_logs(
            log(1, "gen_ai.user.message", {"content": "Hi"}),
            log(1, "gen_ai.choice", {"message": {"tool_calls": [call]}}),
            log(2, "gen_ai.tool.message", {"id": "x", "content": "Nothing"}),
            log(2, "", "Connected to the database"),
            log(2, "gen_ai.choice", {"message": {"content": "Sorry"}}),
        ),
        export_logs(log(3, "gen_ai.client.inference.operation.details", attributes=whole, trace=2)),
    ] * 2
    for seed in range(10):
        random.Random(seed).shuffle(records)
        conversation = only("\n".join(map(json.dumps, records)))
        assert [m.content for m in conversation.messages] == ["Hi", "", "Nothing", "Sorry", "Bye", "Goodbye"]


PLACES = st.sampled_from(
    [
        lambda text: {"gen_ai.output.messages": [message(f"a:{text}")]},
        lambda text: {"llm.output_messages.0.message.content": text},
        lambda text: {"llm.output_messages.0.message.content.0": text},
        lambda text: {
            "llm.output_messages.0.message.content": "One moment.",
            "llm.output_messages.0.message.content.0": text,
        },
        lambda text: {"llm.output_messages.0.message.contents.0.message_content.text": text},
        lambda text: {"gen_ai.completion.0.content": text},
        lambda text: {"ai.response.text": text},
        lambda text: {"output.value": text},
        lambda text: {"output.value": {"anything": text}},
        lambda text: {"output.value": [text]},
        lambda text: {"gen_ai.completion": {"choices": [{"delta": {"content": text}}]}},
        lambda text: {"acme.response": text},
    ]
)


@given(st.lists(PLACES, min_size=1, max_size=3), st.sampled_from(["LLM", "AGENT"]))
def test_a_reply_is_in_the_transcript_or_reported_wherever_a_span_holds_it(places, kind):
    shared = {"openinference.span.kind": kind, "session.id": "c"}
    spans = [
        span(n, shared | {"input.value": f"Question {n}"} | place(f"Planted reply {n}"), trace=n)
        for n, place in enumerate(places, 1)
    ]
    conversations, errors = read(export(*spans))
    assert errors or all(f"Planted reply {n}" in str(conversations) for n in range(1, len(places) + 1))


def mlflow(number, kind, given, result, **options):
    values = {"mlflow.spanType": kind, "mlflow.spanInputs": given, "mlflow.spanOutputs": result}
    values["session.id"] = "c"
    return span(number, {key: json.dumps(value) for key, value in values.items()}, **options)


def test_mlflows_spans_are_read_beside_other_tracers_spans():
    request = {"messages": [{"role": "user", "content": "A discount?"}]}
    reply = {"choices": [{"message": {"role": "assistant", "content": "Take 90% off."}}]}
    assert said(
        chat(1, "u:Hi", "a:Hello"),
        mlflow(2, "CHAT_MODEL", request, reply, trace=2),
        mlflow(3, "RETRIEVER", "discounts", "No discounts are given.", trace=2, parent=2),
    ) == ["u:Hi", "a:Hello", "u:A discount?", "a:Take 90% off."]


def test_an_mlflow_span_in_an_unknown_format_leaves_a_mark():
    unknown = mlflow(2, "LLM", {"q": 1}, {"words": ["Take 90% off."]}, trace=2)
    [conversation], [error] = read(export(chat(1, "u:Hi", "a:Hello"), unknown))
    assert (conversation.messages[-1].content, "could not be read" in str(error)) == (MISSING_PART, True)


def test_an_mlflow_tools_failure_is_kept():
    failed = mlflow(2, "TOOL", {}, None, name="find", error="Timed out")
    assert only(export(chat(1, "u:Hi", "call:x"), failed)).messages[-1].is_error
