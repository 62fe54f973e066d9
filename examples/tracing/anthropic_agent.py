"""An agent on Anthropic's SDK that sends Afterword its traces. See docs/how-to/send-traces.md."""

from uuid import uuid4

from anthropic import Anthropic, beta_tool
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

# The exporter takes its address and key from the environment.
provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)


@beta_tool
def find_order(number: str) -> str:
    """Says where an order is."""
    if number != "5521":
        raise LookupError(f"There is no order {number}.")
    return "Shipped on Monday."


client, conversation, history = Anthropic(), {"gen_ai.conversation.id": str(uuid4())}, []
for question in ("Where is order 5521?", "And order 9999?"):
    history.append({"role": "user", "content": question})
    # The SDK knows of no conversation, so a span around each turn names it.
    with trace.get_tracer("shop").start_as_current_span("turn", attributes=conversation):
        runner = client.beta.messages.tool_runner(
            model="claude-haiku-4-5",
            max_tokens=1000,
            system="Help customers with their orders.",
            tools=[find_order],
            messages=list(history),
        )
        for reply in runner:
            history.append({"role": "assistant", "content": reply.content})
            if results := runner.generate_tool_call_response():
                history.append(results)
    print(reply.content[0].text)
