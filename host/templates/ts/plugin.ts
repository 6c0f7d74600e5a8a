// Tells a new session the open items in todo.md.

import json from "./manifest.json" with { type: "json" };
import type { Event } from "./sdk/vaulthook.js";
import { optional, plugin, reply, settings, vault } from "./sdk/vaulthook.js";

export const { manifest, handle } = plugin(json, (event: Event) => {
  if (event.kind.tag !== "session-start") return;
  const limit = settings({ "max-items": 5 })["max-items"];
  const note = optional(() => vault.read("todo.md")) ?? "";
  const items = openItems(note).slice(0, limit);
  if (items.length > 0) {
    const text = ["Open to-dos:", ...items].join("\n");
    reply.context(text, vault.locate("todo.md"), 100);
  }
});

function openItems(note: string): string[] {
  return note
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line.startsWith("- [ ] "))
    .map((line) => line.replace("[ ] ", ""));
}
