"""Small or dense input that would take far more memory than its size."""

import io
import json
import random
import re
import struct
import zipfile

import openpyxl
import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from afterword.core import json_size
from afterword.core.errors import InputError, TooLargeError
from afterword.formats.conversations import conversations_in, read_conversations
from afterword.formats.conversations.traces import json_spans, otlp, protobuf_spans
from afterword.formats.goldens import read_goldens
from afterword.formats.rubric import read_rubric
from afterword.formats.table import workbook
from afterword.formats.table.reader import read_tables
from afterword.formats.text import load_json
from tests.formats.conversations.spans import export, span

NAMESPACE = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
STRINGS_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
SHEET, STRINGS, STYLES = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml"


def random_value(chance, depth=0):
    """A JSON value, and how many values it counts as besides itself."""
    text = "".join(chance.choices('\\",[]{}a\n', k=chance.randrange(6)))
    if depth > 3 or chance.random() < 0.4:
        return chance.choice([text, 1.5, None]), 0
    items = [random_value(chance, depth + 1) for _ in range(chance.randrange(4))]
    values, count = [value for value, _ in items], max(len(items), 1) + sum(inner for _, inner in items)
    return chance.choice([values, {f"{text}{n}": value for n, value in enumerate(values)}]), count


def test_values_are_counted_whatever_the_strings_hold(monkeypatch):
    chance = random.Random(1)
    for _ in range(1000):
        monkeypatch.setattr(json_size, "_PIECE", chance.randrange(1, 20))
        value, count = random_value(chance)
        text = json.dumps(value)
        assert not json_size.has_too_many_values(text, count)
        assert not count or json_size.has_too_many_values(text, count - 1)


@pytest.mark.parametrize("item", ["{}", "[]", "0", '""', "[[[[0]]]]"])
def test_countless_json_values_are_refused(item):
    with pytest.raises(TooLargeError, match="5,000,000 JSON values"):
        load_json(("[" + f"{item}," * 5_000_001).encode("utf-16" if item == "0" else "utf-8"))


def test_objects_have_a_lower_limit_than_other_values():
    with pytest.raises(TooLargeError, match="1,000,000 objects and lists"):
        load_json("[" + '{"a":{"a":0}},' * 500_001)


def test_metadata_with_countless_values_is_refused():
    body = {"messages": [{"role": "user", "content": "Hi"}], "metadata": {"a": [{"b": 0}] * 100_001}}
    with pytest.raises(TooLargeError, match=r"metadata.*200,000 values"):
        conversations_in(body)


def test_brackets_and_commas_in_a_message_are_only_text():
    record = json.dumps({"messages": [{"role": "tool", "content": "{[," * 6_000_000}]})
    [conversation] = read_conversations(io.BytesIO(record.encode()), "a.jsonl")
    assert conversation.messages[0].content == load_json(record)["messages"][0]["content"]


def test_protobuf_is_refused_by_its_spans_and_values_before_it_is_parsed(monkeypatch):
    request = ExportTraceServiceRequest()
    spans = request.resource_spans.add().scope_spans.add().spans
    for _ in range(50_001):
        spans.add()
    with pytest.raises(TooLargeError, match="50,000 spans"):
        protobuf_spans(request.SerializeToString())
    monkeypatch.setattr(otlp, "MAX_JSON_VALUES", 100)
    del spans[1:]
    for _ in range(100):
        spans[0].attributes.add()
    with pytest.raises(TooLargeError, match="100 values"):
        protobuf_spans(request.SerializeToString())


def test_damaged_protobuf_is_bad_input():
    request, chance = ExportTraceServiceRequest(), random.Random(2)
    one = request.resource_spans.add().scope_spans.add().spans.add(trace_id=b"t" * 16, span_id=b"s" * 8)
    one.start_time_unix_nano, one.flags, one.kind = 5, 1, 2
    one.attributes.add(key="k").value.array_value.values.add(int_value=-1)
    body = request.SerializeToString()
    assert [found.start for found in protobuf_spans(body)] == [5]
    refused = 0
    for _ in range(500):
        damaged = bytearray(body)
        damaged[chance.randrange(len(body))] = chance.randrange(256)
        try:
            list(protobuf_spans(bytes(damaged)))
        except InputError:
            refused += 1
    assert refused > 100


def test_a_resources_long_text_is_not_copied_into_each_span():
    long = "x" * 100_000
    [found] = json_spans(export(span(1, {}), library=long, agent_name=long, service_name=long))
    assert len(found.model_dump_json()) < 2_000


def test_yaml_aliases_work_until_they_stand_for_too_much():
    def rubric(count):
        return f"a: &a {'x' * 100_000}\nb: [{'*a,' * count}]\ntags: [{{name: &n refund, description: *n}}]"

    def golden(count):
        step = "- {turn_index: 1, action_type: INPUT_TEXT, text_content: *a}\n"
        return f"display_name: g\ndescription: &a {'x' * 100_000}\nsteps:\n{step * count}".encode()

    assert len(read_goldens(golden(2), "g.yaml").goldens[0].steps) == 2
    assert "aliases" in read_goldens(golden(500), "g.yaml").problems[0].message
    with pytest.raises(InputError, match=r"line 2: .* aliases"):
        read_rubric(rubric(100).encode(), "r.yaml")
    with pytest.raises(InputError, match="inside the value that it names"):
        read_rubric(b"criteria: &a [*a]", "r.yaml")


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b"{}\n" * 5_000, "a.jsonl"),
        (b'{"steps": [' + b"{}," * 5_000 + b"{}]}", "a.json"),
        (b"display_name,turn_index,action_type\n" + b"a,1,\n" * 5_000, "a.csv"),
    ],
    ids=["lines", "json", "csv"],
)
def test_reading_goldens_stops_after_a_thousand_mistakes(data, name):
    messages = [problem.message for problem in read_goldens(data, name).problems]
    assert len(messages) == 1_001
    assert "has more than 1,000 mistakes; the rest was not read" in messages


def test_a_goldens_json_cell_has_a_limit_of_values():
    cell = '"{""a"": [' + "0," * 500_001 + '0]}"'
    data = f"display_name,turn_index,action_type,updated_variables_json\na,1,INPUT_UPDATED_VARIABLES,{cell}"
    [problem] = read_goldens(data.encode(), "a.csv").problems
    assert (problem.row, "500,000 JSON values" in problem.message) == (2, True)


@pytest.mark.parametrize("data", [b"a,b\n" * 3_000, b"a,b\n" + b"\n" * 3_000, b"a,b\nc" + b"," * 17_000])
def test_a_csv_file_has_a_limit_of_rows_and_columns(monkeypatch, data):
    monkeypatch.setattr(workbook, "MAX_CELLS", 20_000)
    with pytest.raises(TooLargeError, match=r"2,000 rows|16,384 columns"):
        list(read_tables(data, [])[0].rows)


def row(*cells):
    """None stands for the first shared string."""
    shared, inline = '<c t="s"><v>0</v></c>', '<c t="inlineStr"><is><t>{}</t></is></c>'
    return "<row>" + "".join(shared if cell is None else inline.format(cell) for cell in cells) + "</row>"


def xlsx(rows, shared="", compression=zipfile.ZIP_DEFLATED, **changed):
    empty, file = io.BytesIO(), io.BytesIO()
    openpyxl.Workbook().save(empty)
    with zipfile.ZipFile(empty) as source:
        parts = {name: source.read(name).decode() for name in source.namelist()}
    override = f'<Override PartName="/{STRINGS}" ContentType="{STRINGS_TYPE}"/></Types>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace("</Types>", override)
    parts[SHEET] = f"<worksheet {NAMESPACE}><sheetData>{rows}</sheetData></worksheet>"
    parts[STRINGS] = f"<sst {NAMESPACE}><si><t>{shared}</t></si></sst>"
    with zipfile.ZipFile(file, "w", compression) as packed:
        for name, text in (parts | changed).items():
            packed.writestr(name, text)
    return file.getvalue()


def chats(count, text):
    return xlsx(
        row("conversation_id", "role", "text") + "".join(row(n, "user", None) for n in range(count)), text
    )


def test_a_shared_string_may_be_repeated_within_reason():
    found = list(read_conversations(io.BytesIO(chats(50, "x" * 30_000)), "a.xlsx"))
    assert [len(conversation.messages[0].content) for conversation in found] == [30_000] * 50


def test_a_workbook_that_repeats_one_long_string_yields_nothing():
    [error] = read_conversations(io.BytesIO(chats(50, "x" * 1_000_000)), "a.xlsx")
    assert str(error) == "a.xlsx: unpacks to over 200 times its size, which is the limit; save it as CSV"
    header = row("display_name", "turn_index", "action_type", "text_content")
    rows = "".join(row(n, 1, "INPUT_TEXT", None) for n in range(50))
    read = read_goldens(xlsx(header + rows, "x" * 1_000_000), "a.xlsx")
    assert (read.goldens, "200 times its size" in read.problems[0].message) == ([], True)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(TooLargeError, match="1 MB"):
        read_tables(xlsx(row("a"), " " * 1_000_001), [])


def test_a_part_that_understates_its_size_is_measured():
    data = bytearray(xlsx(row("a"), **{STYLES: "<styleSheet/>" + " " * 11_000_000}))
    directory_entry = data.rindex(STYLES.encode()) - 46
    struct.pack_into("<I", data, directory_entry + 24, 13)
    with pytest.raises(TooLargeError, match="200 times"):
        read_tables(bytes(data), [])


@pytest.mark.parametrize(
    "changed",
    [{SHEET: f"<worksheet><row>{'<c/>' * 2_000}</row></worksheet>"}, {STYLES: f"<a>{'<row/>' * 2_000}</a>"}],
    ids=["one row", "styles"],
)
def test_countless_elements_that_would_be_held_at_once_are_refused(monkeypatch, changed):
    monkeypatch.setattr(workbook, "MAX_HELD_ELEMENTS", 1_000)
    assert len(list(read_tables(xlsx(row("a", "b") * 2_000), [])[0].rows)) == 1_999
    with pytest.raises(TooLargeError, match="too many styles, or too much in one row"):
        read_tables(xlsx(row("a"), **changed), [])


@pytest.mark.parametrize(
    "options",
    [
        {"compression": zipfile.ZIP_BZIP2},
        {STRINGS: f'<!DOCTYPE sst [<!ENTITY a "text">]><sst {NAMESPACE}><si><t>&a;</t></si></sst>'},
    ],
    ids=["bzip2", "entities"],
)
def test_ways_of_expanding_that_no_spreadsheet_uses_are_refused(options):
    with pytest.raises(InputError, match="not a readable"):
        read_tables(xlsx(row(None), "text", **options), [])


@pytest.mark.parametrize(
    ("messages", "error"),
    [
        ([{"role": "user", "content": [{}] * 20_001}], "messages[0].content: has 20,001 items"),
        ([{"role": "assistant", "tool_calls": [{}] * 20_001}], "messages[0].tool_calls: has 20,001 items"),
        (
            [{"role": "assistant", "tool_calls": [{"name": "a"}] * 60}] * 9,
            "messages[1]: is past the limit of 100",
        ),
    ],
    ids=["parts", "calls of a message", "calls of a conversation"],
)
def test_countless_parts_and_tool_calls_are_refused(monkeypatch, messages, error):
    monkeypatch.setattr("afterword.formats.conversations.messages.MAX_TOOL_CALLS", 100)
    with pytest.raises(TooLargeError, match=re.escape(error)):
        conversations_in({"messages": messages})


def test_yaml_has_a_limit_of_values(monkeypatch):
    monkeypatch.setattr("afterword.formats.text.BoundedLoader.max_values", 100)
    monkeypatch.setattr("afterword.formats.goldens.typed_yaml.TypedLoader.max_values", 100)
    values = b"[" + b"{}," * 100 + b"]"
    with pytest.raises(InputError, match="limit of 100 values"):
        read_rubric(b"criteria: " + values, "r.yaml")
    assert "limit of 100 values" in read_goldens(b"conversations: " + values, "g.yaml").problems[0].message


def test_a_long_heading_or_name_is_not_repeated_whole():
    table = f"conversation_id,role,text,{'x' * 100_000}\n1,user,Hi,a\n"
    [conversation] = read_conversations(io.BytesIO(table.encode()), "a.csv")
    assert conversation.metadata == {"x" * 200: "a"}
    parts = ["Hi", {"type": "tool_result", "tool_use_id": "1", "content": "Done"}] * 20
    [conversation] = conversations_in([{"role": "user", "name": "x" * 100_000, "content": parts}])
    assert conversation.size() < 120_000


def test_parameters_that_all_goldens_share_count_for_each():
    goldens = [{"conversation": f"g{n}", "turns": [{"user": "Hi"}]} for n in range(21)]
    file = {"common_session_parameters": {"a": "x" * 1_000_000}, "conversations": goldens}
    [problem] = read_goldens(json.dumps(file).encode(), "a.json").problems
    assert problem.place == "common_session_parameters"
