// Write a vaulthook plugin in JavaScript: a manifest, a handler and `plugin`.
// The modules are the interfaces of wit/plugin.wit.

import * as git from "vaulthook:plugin/git@1.1.0";
import * as host from "vaulthook:plugin/host@1.1.0";
import * as programs from "vaulthook:plugin/programs@1.1.0";
import * as project from "vaulthook:plugin/project@1.1.0";
import * as reply from "vaulthook:plugin/reply@1.1.0";
import * as search from "vaulthook:plugin/search@1.1.0";
import * as shell from "vaulthook:plugin/shell@1.1.0";
import * as state from "vaulthook:plugin/state@1.1.0";
import * as transcript from "vaulthook:plugin/transcript@1.1.0";
import * as vault from "vaulthook:plugin/vault@1.1.0";

export {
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
};

// The runtime's own would crash without saying why.
globalThis.fetch = () => Promise.reject(new Error("plugins have no network"));

/** @typedef {import("vaulthook:plugin/events@1.1.0").Event} Event */
/** @typedef {import("vaulthook:plugin/errors@1.1.0").Error} HostError */

/**
 * The plugin's `settings` table from vaulthook.toml, over these defaults.
 * @template {object} T
 * @param {T} defaults
 * @returns {T}
 */
export function settings(defaults) {
  return { ...defaults, ...JSON.parse(host.settings()) };
}

/**
 * Turns `not-found` into `undefined`: `optional(() => vault.read("todo.md"))`.
 * @template T
 * @param {() => T} call
 * @returns {T | undefined}
 */
export function optional(call) {
  try {
    return call();
  } catch (error) {
    if (hostError(error)?.tag === "not-found") return undefined;
    throw error;
  }
}

/**
 * How a program that `programs.run` asked for has ended.
 * @typedef {object} ProgramEnd
 * @property {string} program Its name in the plugin's entry.
 * @property {string} tag
 * @property {string} status "exited", "timed-out", "killed" or "not-started".
 * @property {number | undefined} exitCode Undefined unless it exited.
 * @property {string} output
 */

/**
 * The result of a program, if that is what the event is.
 * @param {Event} event
 * @returns {ProgramEnd | undefined}
 */
export function programEnd({ kind }) {
  if (kind.tag !== "other" || kind.val.name !== "program-end") return undefined;
  const { "exit-code": code, ...rest } = JSON.parse(kind.val.details);
  return { ...rest, exitCode: code ?? undefined };
}

/**
 * The error of a call to the host, if that is what was thrown.
 * @param {unknown} thrown
 * @returns {HostError | undefined}
 */
export function hostError(thrown) {
  return Object(thrown).payload;
}

/**
 * Makes a plugin's two exports. Whatever the handler throws becomes the plugin's error.
 * @param {object} manifest
 * @param {(event: Event) => void | Promise<void>} handler
 */
export function plugin(manifest, handler) {
  return {
    manifest: () => JSON.stringify(manifest),
    handle: (/** @type {Event} */ event) => {
      try {
        const result = handler(event);
        return result instanceof Promise ? result.catch(fail) : undefined;
      } catch (thrown) {
        return fail(thrown);
      }
    },
  };
}

/**
 * Only a string reaches the host; anything else is a crash without a message.
 * @param {unknown} thrown
 * @returns {never}
 */
function fail(thrown) {
  if (thrown instanceof Error) console.error(thrown.stack);
  throw hostError(thrown)?.val ?? String(thrown);
}
