"""The one tool that the proxy adds."""

from mcp.types import Tool, ToolAnnotations

from policy import Book

NAME = "what_is_owed"


def tool_for(book: Book) -> Tool:
    questions = {name: {"description": str(each.ask.get(book.languages[0], ""))} for name, each in book.questions.items()}
    return Tool(
        name=NAME,
        description=(
            "Says what the company's policy owes this customer, and changes nothing. Call it before you "
            "promise or refuse anything, and tell the customer no more than it says."
        ),
        input_schema={
            "type": "object",
            "properties": {
                "request": {"enum": [*book.requests], "description": "What the customer asks for."},
                "record": {"type": "string", "description": "The reference of the record that it is about."},
                "say": {
                    "type": "object",
                    "description": "What the customer has said. Leave out what they have not.",
                    "properties": questions,
                },
            },
            "required": ["request"],
            "additionalProperties": False,
        },
        annotations=ToolAnnotations(read_only_hint=True),
    )
