#!/usr/bin/env node
// The `vaulthook` command of the npm package: it starts the program in this system's own package.
// The agents do not go through it, because `vaulthook install` registers that program's path.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`vaulthook: ${message}`);
  process.exit(1);
}

/** @returns {string} */
function findProgram() {
  const name = `vaulthook-${process.platform}-${process.arch}`;
  const file = process.platform === "win32" ? "vaulthook.exe" : "vaulthook";
  try {
    return createRequire(import.meta.url).resolve(`${name}/bin/${file}`);
  } catch {
    return fail(
      `the package ${name} is not installed. Install vaulthook again, without --omit=optional.\n` +
        "There are packages for macOS, Linux with glibc and Windows on x64; elsewhere, build it from source.",
    );
  }
}

const program = findProgram();
const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });

// The program decides what a signal means. On Windows the console tells it, and `kill` would end it at once.
for (const signal of /** @type {const} */ (["SIGHUP", "SIGINT", "SIGTERM"])) {
  process.on(signal, () => process.platform === "win32" || child.kill(signal));
}
child.on("error", (error) => fail(`cannot start ${program}: ${error.message}`));
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
