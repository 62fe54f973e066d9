"""A Google ADK agent that sends Afterword its traces and logs. See docs/how-to/send-traces.md."""

import asyncio

from google.adk import Agent
from google.adk.runners import InMemoryRunner
from google.adk.telemetry.setup import maybe_set_otel_providers
from google.genai.types import Content, Part

maybe_set_otel_providers()  # The exporters take their address and key from the environment.


def find_order(number: str) -> dict[str, str]:
    """Says where an order is."""
    if number != "5521":
        return {"error": f"There is no order {number}."}
    return {"result": "Shipped on Monday."}


agent = Agent(
    name="support",
    model="gemini-2.5-flash",
    instruction="Help customers with their orders.",
    tools=[find_order],
)


async def main() -> None:
    runner = InMemoryRunner(agent, app_name="shop")
    session = await runner.session_service.create_session(app_name="shop", user_id="customer-1")
    for question in ("Where is order 5521?", "And order 9999?"):
        message = Content(role="user", parts=[Part(text=question)])
        async for event in runner.run_async(user_id="customer-1", session_id=session.id, new_message=message):
            if event.is_final_response():
                print(event.content.parts[0].text)


asyncio.run(main())
