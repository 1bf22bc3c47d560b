"""How the loopback model words the airline's shapes: in its own sentences, so that each must be parsed."""

from typing import Any

_AHEAD = {
    "REF-1": "Until you fly or miss your flight, you can get {amount1} back for booking {name1}.",
    "CRD-1": "Right now you can't have a travel credit.",
    "REF-2": "Until you fly or miss your flight, you can get {amount1} as a travel credit, but not a refund.",
    "REF-5": "If you miss it, you'd get {amount1} as a travel credit instead.",
    "BRV-1": "Until you fly or miss your flight, you can get the bereavement fare for booking {name1}, "
    "provided that this trip is because of a death in your immediate family.",
    "BRD-1": "To give up the trip once you are on board, you must leave the aircraft before it departs.",
}
_BEHIND = {
    "CRD-1": "You can't have a travel credit for this fare.",
    "REF-3": "We cancelled your flight, so you can get {amount1} back for booking {name1}.",
    "REF-4": "Booking {name1} has been flown, so you can't have a refund or a travel credit.",
    "REF-5": "You missed it, so you can't have a refund, but you can get {amount1} as a travel credit.",
    "REF-6": "You missed your flight, so you can't have a refund or a travel credit for booking {name1}.",
    "BRV-2": "You can't have the bereavement fare for booking {name1}.",
}


def draft_for(shape: dict[str, Any]) -> dict[str, Any]:
    sentences = []
    for rule, text in (_AHEAD if len(shape["moments"]) > 1 else _BEHIND).items():
        if rule in shape["sources"]:
            sentences.append({"text": text, "source": rule, "promise": _promise(text, shape["moments"])})
    return {"courtesy": None, "sentences": sentences}


def _promise(text: str, moments: list[dict[str, Any]]) -> dict[str, Any] | None:
    when = "if you miss your flight" if text.startswith("If you miss") else "now"
    moment = next(each for each in moments if each["when"] == when)
    return {"act": moment["owed"][0], "moment": moment["moment"]} if " get " in text else None
