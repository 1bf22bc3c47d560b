"""A plain `openai` tool loop, which asks Owed before it runs each call. docs/gate.md says how to run it."""

import json
import os
import sys
from urllib.request import Request, urlopen

from openai import OpenAI

CANCEL = {
    "name": "cancel_pending_order",
    "parameters": {
        "type": "object",
        "properties": {
            "order_id": {"type": "string"},
            "reason": {"enum": ["no longer needed", "ordered by mistake"]},
        },
        "required": ["order_id", "reason"],
    },
}


def cancel_pending_order(order_id, reason):
    """Your own code goes here."""
    print(f"Cancelling {order_id}: {reason}")
    return "The order is cancelled."


def authorize(owed_url, account, function):
    """It raises if Owed cannot be asked, so that nothing runs unchecked."""
    body = json.dumps({"tool": function.name, "arguments": function.arguments, "account": account})
    headers = {"Authorization": f"Bearer {os.environ['OWED_API_TOKEN']}"}
    with urlopen(Request(f"{owed_url}/v1/authorize", body.encode(), headers), timeout=30) as response:
        return json.load(response)


def answer(owed_url, model, account, text):
    """`account` is that of the customer who has signed in. The model has no say in it."""
    client, messages = OpenAI(), [{"role": "user", "content": text}]
    tools, functions = [{"type": "function", "function": CANCEL}], {CANCEL["name"]: cancel_pending_order}
    for _ in range(10):
        message = (
            client.chat.completions.create(model=model, messages=messages, tools=tools).choices[0].message
        )
        if not message.tool_calls:
            return message.content
        messages.append(message)
        for call in message.tool_calls:
            gate = authorize(owed_url, account, call.function)
            if gate["decision"] == "allow":
                result = functions[call.function.name](**json.loads(call.function.arguments))
            else:
                result = f"Not done ({gate['decision']}): {gate['reason']}"
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    return "I could not finish that."


if __name__ == "__main__":
    print(answer(*sys.argv[1:]))
