"""A Pydantic AI agent that sends Afterword its traces. See docs/how-to/send-traces.md."""

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from pydantic_ai import Agent, ModelRetry

# The exporter takes its address and key from the environment.
provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)
Agent.instrument_all()

agent = Agent("openai-chat:gpt-4.1-mini", name="support", instructions="Help customers with their orders.")


@agent.tool_plain
def find_order(number: str) -> str:
    """Says where an order is."""
    if number != "5521":
        raise ModelRetry(f"There is no order {number}.")
    return "Shipped on Monday."


history = None
for question in ("Where is order 5521?", "And order 9999?"):
    result = agent.run_sync(question, message_history=history)
    history = result.all_messages()
    print(result.output)
