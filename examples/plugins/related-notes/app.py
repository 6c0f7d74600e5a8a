"""Points the model to the notes whose names occur in a prompt, each once per session."""

import json
import re
import unicodedata
from pathlib import Path

from vaulthook import Err, events, host, plugin, reply, settings, state, vault

SESSION = state.Lifetime.SESSION
OPENING_LENGTH = 300
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(f"[{UNSPACED}]|[^\\W_{UNSPACED}]+")
ACCENT = re.compile("[\u0300-\u036f]")
FRONTMATTER = re.compile(
    r"\A\s*---[ \t]*\n.*?(^---[ \t]*$|\Z)", re.DOTALL | re.MULTILINE
)
NOT_PROSE = re.compile(
    r"<!--.*?(-->|\Z)|%%.*?(%%|\Z)|^```.*?(^```|\Z)|^#+ [^\n]*",
    re.DOTALL | re.MULTILINE,
)


def handle(event: events.Event) -> None:
    match event.kind:
        case events.Kind_Prompt(prompt):
            mention_notes(prompt)
        case events.Kind_SessionStart("compact" | "clear"):
            # The model has lost what it was told.
            state.remove(SESSION, "mentioned")


def mention_notes(prompt: str) -> None:
    mentioned = json.loads(state.get(SESSION, "mentioned") or "[]")
    # `find` gives only what the user has granted, so `read` says which notes count.
    paths = [file.path for file in vault.find("**/*.md")]
    new = [path for path in named_in(prompt, paths) if path not in mentioned]
    new = new[: settings().get("max-notes", 3)]
    if new:
        lines = [
            f"- {vault.locate(path)}: {opening(path)}".rstrip(": ") for path in new
        ]
        text = "\n".join(["The user has notes on this:", *lines])
        reply.context(text, "related notes", 50)
        state.set(SESSION, "mentioned", json.dumps(mentioned + new))


def named_in(prompt: str, paths: list[str]) -> list[str]:
    """The paths whose file name is a phrase in the prompt; the longest name first."""
    asked = words(prompt)
    known, sentence = set(asked), f" {' '.join(asked)} "
    found = []
    for path in paths:
        name = words(path.rpartition("/")[2].removesuffix(".md"))
        phrase = " ".join(name)
        is_telling = len(phrase) > 2 and any(letter.isalpha() for letter in phrase)
        if known.issuperset(name) and is_telling and f" {phrase} " in sentence:
            found.append((-len(phrase), path))
    return [path for _, path in sorted(found)]


def words(text: str) -> list[str]:
    return WORD.findall(ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold())


def opening(path: str) -> str:
    """The note's first paragraph of prose, on one line."""
    try:
        text = vault.read_range(path, 0, 8192).decode(errors="ignore")
    except Err as error:
        host.log(error.value.value)
        return ""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    prose = NOT_PROSE.sub("", FRONTMATTER.sub("", text)).strip()
    line = " ".join(re.split(r"\n\s*\n", prose, maxsplit=1)[0].split())
    return line if len(line) <= OPENING_LENGTH else line[:OPENING_LENGTH] + "…"


WitWorld = plugin(Path(__file__).with_name("manifest.json"), handle)
