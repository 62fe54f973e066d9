"""A LangChain agent whose conversations reach Afterword through LangSmith. See docs/how-to/send-traces.md."""

from uuid import uuid4

from langchain.agents import create_agent
from langchain.tools import tool
from langchain_core.tools import ToolException
from langchain_core.tracers.langchain import wait_for_all_tracers
from langgraph.checkpoint.memory import InMemorySaver


@tool
def find_order(number: str) -> str:
    """Says where an order is."""
    if number != "5521":
        raise ToolException(f"There is no order {number}.")
    return "Shipped on Monday."


find_order.handle_tool_error = True  # The model is told of the error.
agent = create_agent(
    "openai:gpt-4.1-mini",
    [find_order],
    name="support",
    system_prompt="Help customers with their orders.",
    checkpointer=InMemorySaver(),
)

thread = {"configurable": {"thread_id": str(uuid4())}}  # The thread is the conversation.
for question in ("Where is order 5521?", "And order 9999?"):
    state = agent.invoke({"messages": [{"role": "user", "content": question}]}, thread)
    print(state["messages"][-1].text)
wait_for_all_tracers()
