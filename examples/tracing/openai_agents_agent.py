"""An OpenAI Agents SDK agent that sends Afterword its traces. See docs/how-to/send-traces.md."""

from uuid import uuid4

from agents import Agent, Runner, function_tool, set_trace_processors
from openinference.instrumentation import using_session
from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

# The exporter takes its address and key from the environment.
provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
set_trace_processors([])  # By default the SDK also uploads every trace to OpenAI.
OpenAIAgentsInstrumentor().instrument(tracer_provider=provider)


@function_tool
def find_order(number: str) -> str:
    """Says where an order is."""
    if number != "5521":
        raise LookupError(f"There is no order {number}.")
    return "Shipped on Monday."


agent = Agent(
    name="support", model="gpt-4.1-mini", instructions="Help customers with their orders.", tools=[find_order]
)

history = []
with using_session(str(uuid4())):  # Without a session, each run is a conversation of its own.
    for question in ("Where is order 5521?", "And order 9999?"):
        result = Runner.run_sync(agent, [*history, {"role": "user", "content": question}])
        history = result.to_input_list()
        print(result.final_output)
