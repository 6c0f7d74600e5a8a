// Stops the agent from editing some files, and has the user confirm others.
// It sees the agent's editing tools, not what a shell command does.

import ignore from "ignore";
import json from "./manifest.json" with { type: "json" };
import { plugin, reply, settings } from "./sdk/vaulthook.js";

const { deny, ask } = json.settings.properties;

export const { manifest, handle } = plugin(json, ({ session, kind }) => {
  if (kind.tag !== "before-tool") return;
  const rules = settings({ deny: deny.default, ask: ask.default });
  const paths = kind.val.edits.map((edit) => edit.path);

  const denied = matching(paths, rules.deny, session.projectDir);
  const doubtful = matching(paths, rules.ask, session.projectDir);
  if (denied.length > 0) {
    const names = denied.join(", ");
    reply.deny(`The user protects ${names}. Ask them to make this change.`);
  } else if (doubtful.length > 0) {
    reply.ask(`This changes ${doubtful.join(", ")}.`);
  }
});

/**
 * The paths that the patterns select, in any letter case, as macOS would open them.
 * Patterns start from the project, or for a file outside it, from the root.
 * @param {string[]} paths
 * @param {string[]} patterns
 * @param {string} project
 */
function matching(paths, patterns, project) {
  const rules = ignore({ allowRelativePaths: true }).add(patterns);
  const prefix = `${project}/`;
  const isInside = (/** @type {string} */ path) =>
    path.slice(0, prefix.length).toLowerCase() === prefix.toLowerCase();
  return [...new Set(paths)]
    .map((path) => (isInside(path) ? path.slice(prefix.length) : path))
    .filter((path) => rules.ignores(path.replace(/^\//, "")));
}
