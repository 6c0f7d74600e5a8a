// Tells a new session the open items in todo.md.

import json from "./manifest.json" with { type: "json" };
import { optional, plugin, reply, settings, vault } from "./sdk/vaulthook.js";

export const { manifest, handle } = plugin(json, (event) => {
  if (event.kind.tag === "session-start") tellOpenItems();
});

function tellOpenItems() {
  const limit = settings({ "max-items": 5 })["max-items"];
  const note = optional(() => vault.read("todo.md")) ?? "";
  const items = note
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line.startsWith("- [ ] "))
    .map((line) => line.replace("[ ] ", ""))
    .slice(0, limit);
  if (items.length > 0) {
    const text = ["Open to-dos:", ...items].join("\n");
    reply.context(text, vault.locate("todo.md"), 100);
  }
}
