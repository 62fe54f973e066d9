"""A real ADK agent with a scripted model, served by `adk api_server` in the tests."""

from google.adk.agents import LlmAgent
from google.adk.models import BaseLlm, LlmResponse
from google.adk.tools import LongRunningFunctionTool, ToolContext
from google.genai.types import Content, Part


def find_order(order_id: str) -> None:
    """Left to the caller, who answers later."""


def refund(amount: float, tool_context: ToolContext) -> dict:
    """Pays the customer back."""
    tool_context.state["refunds"] = tool_context.state.get("refunds", 0) + 1
    return {"paid": amount, "to": tool_context.state.get("customer")}


def escalate(tool_context: ToolContext) -> dict:
    """Hands over by itself, with no call of transfer_to_agent."""
    tool_context.actions.transfer_to_agent = "returns"
    return {}


def call(name, **arguments):
    return Part.from_function_call(name=name, args=arguments)


def front_desk(parts):
    last = parts[-1]
    if last.function_response:
        return Part(text=f"It is a {last.function_response.response['item']}.")
    if last.inline_data:
        return call("transfer_to_agent", agent_name="returns")
    if last.text == "Crash":
        raise RuntimeError("the model is down")
    if last.text == "What did you say?":
        return Part(text=f"I said: {parts[-2].text}")
    tools = {"Order B-1": call("find_order", order_id="B-1"), "Manager!": call("escalate")}
    return tools.get(last.text) or Part(text="Hello.")


def returns(parts):
    return Part(text="Refunded.") if parts[-1].function_response else call("refund", amount=45)


class Scripted(BaseLlm):
    async def generate_content_async(self, llm_request, stream=False):
        parts = [part for content in llm_request.contents for part in content.parts]
        script = {"front_desk": front_desk, "returns": returns}[self.model]
        yield LlmResponse(content=Content(role="model", parts=[script(parts)]))


root_agent = LlmAgent(
    name="front_desk",
    model=Scripted(model="front_desk"),
    tools=[LongRunningFunctionTool(find_order), escalate],
    sub_agents=[LlmAgent(name="returns", model=Scripted(model="returns"), tools=[refund])],
)
