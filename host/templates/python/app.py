"""Tells a new session the open items in todo.md."""

from pathlib import Path

from vaulthook import events, optional, plugin, reply, settings, vault


def handle(event: events.Event) -> None:
    match event.kind:
        case events.Kind_SessionStart():
            tell_open_items()


def tell_open_items() -> None:
    note = optional(lambda: vault.read("todo.md")) or ""
    lines = (line.strip() for line in note.removeprefix("\ufeff").splitlines())
    items = [line.replace("[ ] ", "", 1) for line in lines if line.startswith("- [ ] ")]
    if items:
        text = "\n".join(["Open to-dos:", *items[: settings().get("max-items", 5)]])
        reply.context(text, vault.locate("todo.md"), 100)


WitWorld = plugin(Path(__file__).with_name("manifest.json"), handle)
