"""`afterword mcp`: an MCP server for coding assistants and analytics agents."""

from importlib.util import find_spec

from afterword.cli import console
from afterword.cli.console import Exit
from afterword.client.connection import Connection, ServerError


def mcp() -> None:
    """Give an assistant the server at AFTERWORD_URL as MCP tools, on standard input and output."""
    if not find_spec("mcp"):
        console.fail("This needs Afterword installed with its `mcp` extra.", Exit.BAD_INPUT)
    with console.bad_input_exits():
        try:
            Connection("").check_key()
        except ServerError as error:
            console.fail(error, Exit.BAD_INPUT)
    from afterword.mcp_server.server import make_server

    make_server().run()
