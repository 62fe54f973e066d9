"""A Strands agent that sends Afterword its traces. See docs/how-to/send-traces.md."""

from uuid import uuid4

from strands import Agent, tool
from strands.models.openai import OpenAIModel
from strands.telemetry import StrandsTelemetry

StrandsTelemetry().setup_otlp_exporter()  # It takes its address and key from the environment.


@tool
def find_order(number: str) -> str:
    """Says where an order is."""
    if number != "5521":
        raise LookupError(f"There is no order {number}.")
    return "Shipped on Monday."


agent = Agent(
    name="support",
    model=OpenAIModel(model_id="gpt-4.1-mini"),
    system_prompt="Help customers with their orders.",
    tools=[find_order],
    trace_attributes={"session.id": str(uuid4())},  # Without it, each turn is a conversation of its own.
)

for question in ("Where is order 5521?", "And order 9999?"):
    agent(question)
