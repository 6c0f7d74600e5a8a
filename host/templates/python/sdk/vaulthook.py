"""Write a vaulthook plugin in Python: a manifest, a handler and `plugin`.

The modules are the interfaces of wit/plugin.wit. A call that fails raises `Err`, whose
`value` is one of the classes in `errors`.
"""

import json
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import wit_world
from componentize_py_types import Err
from wit_world.imports import (
    errors,
    events,
    git,
    host,
    programs,
    project,
    reply,
    search,
    shell,
    state,
    transcript,
    vault,
)

__all__ = [
    "Err",
    "ProgramEnd",
    "errors",
    "events",
    "git",
    "host",
    "optional",
    "plugin",
    "program_end",
    "programs",
    "project",
    "reply",
    "search",
    "settings",
    "shell",
    "state",
    "transcript",
    "vault",
]

T = TypeVar("T")


def settings() -> dict[str, Any]:
    """The plugin's `settings` table from vaulthook.toml."""
    return dict(json.loads(host.settings()))


def optional(call: Callable[[], T]) -> T | None:
    """Turns `not-found` into None: `optional(lambda: vault.read("todo.md"))`."""
    try:
        return call()
    except Err as error:
        if isinstance(error.value, errors.Error_NotFound):
            return None
        raise


@dataclass
class ProgramEnd:
    """How a program that `programs.run` asked for has ended."""

    program: str
    tag: str
    status: str
    """One of "exited", "timed-out", "killed" and "not-started"."""
    exit_code: int | None
    """None unless it exited."""
    output: str


def program_end(event: events.Event) -> ProgramEnd | None:
    """The result of a program, if that is what the event is."""
    match event.kind:
        case events.Kind_Other(events.LaterEvent("program-end", details)):
            end = json.loads(details)
            keys = ["program", "tag", "status", "exit-code", "output"]
            return ProgramEnd(*(end[key] for key in keys))
    return None


def plugin(
    manifest: Path, handler: Callable[[events.Event], None]
) -> type[wit_world.WitWorld]:
    """Makes a plugin's exports. Whatever the handler raises becomes the plugin's error."""
    # Modules are run when the plugin is built, which is the only time this file is there.
    text = manifest.read_text(encoding="utf-8")

    class Plugin(wit_world.WitWorld):
        def manifest(self) -> str:
            return text

        def handle(self, event: events.Event) -> None:
            # Only an `Err` with a string reaches the host; anything else is a crash.
            try:
                handler(event)
            except Err as error:
                raise Err(str(getattr(error.value, "value", error.value))) from None
            except Exception as error:
                for frame, line in traceback.walk_tb(error.__traceback__):
                    code = frame.f_code
                    host.log(f"{Path(code.co_filename).name}:{line} in {code.co_name}")
                raise Err(f"{type(error).__name__}: {error}") from error

    return Plugin
