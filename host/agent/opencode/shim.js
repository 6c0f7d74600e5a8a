// Installed by vaulthook; `vaulthook install` writes it again, and `vaulthook uninstall` removes it.
// OpenCode has no command hooks, so this plugin runs `vaulthook hook` from its callbacks.
import { execFile } from "node:child_process";

const COMMAND = ["vaulthook", "hook", "--agent", "opencode"];
// OpenCode itself would wait for a callback for ever.
const TIMEOUT_MS = 30_000;
const HELD = "Held by a hook: ";

/**
 * @typedef {{context?: string, notices?: string[], deny?: string}} Reply
 * @typedef {{root: string, isNew?: boolean, start?: Promise<Reply>, ending?: string}} Session
 *   `root` is the user's session, if this is a subagent's. `ending` is set while a turn is under way.
 * @typedef {{sessionID: string, tool: string, callID: string, args?: unknown}} Call
 * @typedef {Record<string, any>} Data
 */

/**
 * An exception in a callback would fail the user's prompt, or replace a tool's result.
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...args: Arguments) => Promise<Result>} callback
 * @returns {(...args: Arguments) => Promise<Result | undefined>}
 */
const neverFailing =
  (callback) =>
  (...args) =>
    callback(...args).catch(() => undefined);

/** @param {{client: Data, directory: string}} input */
export const Vaulthook = async ({ client, directory }) => {
  /** @type {Map<string, Session>} */
  const sessions = new Map();
  /** @type {Promise<unknown>} The events that OpenCode does not wait for, in their order. */
  let background = Promise.resolve();

  const tell = neverFailing(async (/** @type {string} */ message) =>
    client.tui.showToast({ body: { message, variant: "warning" } }),
  );

  /** @type {(payload: Data) => Promise<Reply>} */
  const runHook = (payload) =>
    new Promise((resolve) => {
      const options = { timeout: TIMEOUT_MS, killSignal: 9, maxBuffer: 1 << 26 };
      const child = execFile(COMMAND[0], COMMAND.slice(1), options, (_, stdout) => resolve(stdout));
      child.stdin?.on("error", () => {});
      child.stdin?.end(JSON.stringify(payload));
    })
      .then((stdout) => JSON.parse(stdout) ?? {})
      .catch(() => ({}));

  /** @type {(id: string) => Promise<Session>} */
  const sessionOf = async (id) => {
    const known = sessions.get(id);
    if (known) return known;
    const found = await neverFailing(async () => client.session.get({ path: { id } }))();
    const parent = found?.data?.parentID;
    const root = parent ? (await sessionOf(parent)).root : id;
    const session = sessions.get(id) ?? { root };
    sessions.set(id, session);
    return session;
  };

  /** @type {(event: string, id: string, fields?: Data) => Promise<Reply>} */
  const send = async (event, id, fields) => {
    const { root } = await sessionOf(id);
    const agent_id = root === id ? undefined : id;
    const reply = await runHook({ hook_event_name: event, session_id: root, agent_id, cwd: directory, ...fields });
    if (reply.notices) void tell(reply.notices.join("\n"));
    return reply;
  };

  /** @type {(event: string, call: Call, fields?: Data) => Promise<Reply>} */
  const sendCall = (event, { sessionID, tool, callID, args }, fields) =>
    send(event, sessionID, { tool_name: tool, tool_use_id: callID, tool_input: args, ...fields });

  /** @type {(type: string, properties: Data) => Promise<void>} */
  const follow = async (type, { sessionID: id, part, error }) => {
    const session = await sessionOf(id);
    if (type === "session.created") {
      session.isNew = true;
    } else if (type === "session.error" && session.ending) {
      session.ending = error?.name === "MessageAbortedError" ? "interrupted" : "failed";
    } else if (type === "session.idle" && session.ending) {
      // OpenCode says this twice after an error, and also after a compaction.
      const ending = session.ending;
      session.ending = undefined;
      await send("session.idle", id, { ending });
    } else if (type === "session.compacted" && session.start) {
      session.start = send("session.start", id, { source: "compact" });
    } else if (type === "message.part.updated" && !part.state.error.startsWith(HELD)) {
      await sendCall("tool.after", { ...part, args: part.state.input }, { error: part.state.error });
    }
  };

  return {
    "chat.message": neverFailing(async (/** @type {Data} */ { sessionID }, /** @type {Data} */ { message, parts }) => {
      await background;
      const session = await sessionOf(sessionID);
      if (session.root !== sessionID) return;
      // A resumed session has lost its start context, which is what "compact" means to plugins.
      session.start ??= send("session.start", sessionID, { source: session.isNew ? "startup" : "compact" });
      await session.start;
      session.ending = "completed";
      /** @type {Data[]} */
      const typed = parts.filter((/** @type {Data} */ part) => part.type === "text" && !part.synthetic);
      const { context, deny } = await send("prompt", sessionID, { prompt: typed.map((part) => part.text).join("\n") });
      const text = deny ? `The user's prompt was withheld by a hook. Only tell them so, and why: ${deny}` : context;
      if (!text) return;
      // This id sorts after those of the prompt's own parts.
      const id = `${parts.at(-1)?.id ?? "prt_"}z`;
      // Only an exception would stop the prompt, so one that is refused is taken out instead.
      if (deny) {
        parts.length = 0;
        void tell(deny);
      }
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    }),

    // Context in the system prompt is not stored with the conversation, and outlasts a compaction.
    "experimental.chat.system.transform": neverFailing(
      async (/** @type {Data} */ { sessionID }, /** @type {Data} */ { system }) => {
        await background;
        const reply = await sessions.get(sessionID)?.start;
        if (reply?.context) system.push(reply.context);
      },
    ),

    "experimental.session.compacting": neverFailing(async (/** @type {Data} */ { sessionID }) => {
      if ((await sessionOf(sessionID)).root === sessionID) await send("session.compacting", sessionID);
    }),

    "tool.execute.before": async (/** @type {Call} */ call, /** @type {Data} */ output) => {
      const reply = await neverFailing(async () => sendCall("tool.before", { ...call, args: output.args }))();
      if (reply?.deny) throw new Error(HELD + reply.deny);
    },

    "tool.execute.after": neverFailing(async (/** @type {Call} */ call, /** @type {Data} */ result) => {
      // An MCP tool has a list of `content` instead of one `output`.
      const output = result.output ?? result.content.map((/** @type {Data} */ it) => it.text ?? "").join("\n\n");
      const { context } = await sendCall("tool.after", call, { output, exit_code: result.metadata?.exit });
      if (!context) return;
      const text = `<hook_context>\n${context}\n</hook_context>`;
      if (result.content) result.content.push({ type: "text", text });
      else result.output += `\n\n${text}`;
    }),

    event: neverFailing(async (/** @type {Data} */ { event: { type, properties } }) => {
      const isFailedCall = type === "message.part.updated" && properties.part.state?.status === "error";
      if (isFailedCall || /^session\.(created|error|idle|compacted)$/.test(type)) {
        background = background.then(neverFailing(() => follow(type, properties)));
      }
    }),

    dispose: neverFailing(async () => {
      await background;
      const started = [...sessions].filter(([, session]) => session.start);
      await Promise.all(started.map(([id]) => send("session.end", id)));
    }),
  };
};
