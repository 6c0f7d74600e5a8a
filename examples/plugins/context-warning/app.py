"""Warns once each time that the context gets nearly full."""

import json
from pathlib import Path
from typing import Any

from vaulthook import events, optional, plugin, reply, settings, state, transcript

SESSION = state.Lifetime.SESSION
# These are nearly all of a conversation. Their tokens count even if they are skipped.
SKIP = ["user", "assistant", "thinking", "tool-call", "tool-result", "subagent"]


def handle(event: events.Event) -> None:
    # The figures are the main conversation's, and a subagent has a context of its own.
    if event.session.subagent is not None:
        return
    info, options = read_on(), settings()
    if "context-window" in info:
        state.set(SESSION, "window", str(info["context-window"]))
    if "context-tokens" not in info:
        return
    window = int(state.get(SESSION, "window") or options["window"])
    percent = 100 * info["context-tokens"] // window
    if percent < options["percent"]:
        state.remove(SESSION, "warned")
    elif state.get(SESSION, "warned") is None:
        state.set(SESSION, "warned", "")
        reply.notify(f"the context is {percent}% full")
        reply.context(
            f"Your context is {percent}% full and will soon be compacted. Finish the "
            "step that you are on, and write down what must not be lost.",
            "context-warning",
            200,
        )


def read_on() -> dict[str, Any]:
    """The facts in what the transcript has gained since the last event."""
    cursor = state.get(SESSION, "cursor")
    reader = optional(lambda: transcript.Reader.open(cursor, SKIP))
    if reader is None:
        return {}
    with reader:
        while reader.next():
            pass
        state.set(SESSION, "cursor", reader.cursor())
        return dict(json.loads(reader.info()))


WitWorld = plugin(Path(__file__).with_name("manifest.json"), handle)
