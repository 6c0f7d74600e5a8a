// Installed by vaulthook; `vaulthook install` writes it again, and `vaulthook uninstall` removes it.
// OpenCode has no command hooks, so this plugin runs `vaulthook hook` from its callbacks.
import { execFile } from "node:child_process";

const COMMAND = ["vaulthook", "hook", "--agent", "opencode"];
// OpenCode itself would wait for a callback for ever.
const TIMEOUT_MS = 30_000;
// The user's tests may run at the end of a turn.
const TURN_END_TIMEOUT_MS = 600_000;
const HELD = "Held by a hook: ";

/**
 * @typedef {{context?: string, notices?: string[], deny?: string, resume?: string}} Reply
 * @typedef {object} Session
 * @property {string} root The user's session, if this is a subagent's.
 * @property {boolean} [isNew]
 * @property {Promise<Reply>} [start]
 * @property {string} [ending] Set while a turn is under way.
 * @property {Data} [asked] The message that began that turn.
 * @property {string} [reason] The last reason with which a hook has sent the agent back.
 * @property {boolean} [isSentBack] Whether that reason began the turn.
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
  /** @type {Map<string, Call>} The calls that are under way, as a permission request names only their id. */
  const calls = new Map();
  let isExiting = false;

  const tell = neverFailing(async (/** @type {string} */ message) =>
    client.tui.showToast({ body: { message, variant: "warning" } }),
  );

  /** @type {(payload: Data) => Promise<Reply>} */
  const runHook = (payload) =>
    new Promise((resolve) => {
      const timeout = payload.hook_event_name === "session.idle" ? TURN_END_TIMEOUT_MS : TIMEOUT_MS;
      const options = { timeout, killSignal: 9, maxBuffer: 1 << 26, windowsHide: true };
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

  /** @type {(id: string, session: Session, ending: string) => Promise<void>} */
  const endTurn = async (id, session, ending) => {
    const { agent, model, variant, system, tools } = session.asked ?? {};
    if (session.root !== id) return void (await send("subagent.end", id, { agent_type: agent }));
    const { resume } = await send("session.idle", id, { ending, stop_hook_active: session.isSentBack });
    // `opencode run` exits when the turn ends, and would leave the reason unanswered.
    if (!resume || isExiting) return;
    session.reason = resume;
    // Without the turn's own agent, one that may only plan would go on as one that may edit.
    const parts = [{ type: "text", text: resume, synthetic: true }];
    const body = { agent, model, variant: model?.variant ?? variant, system, tools, parts };
    // The new message waits for `background`, so this must not wait for it.
    void neverFailing(async () => client.session.promptAsync({ path: { id }, body }))();
  };

  /** @type {(type: string, properties: Data) => Promise<void>} */
  const follow = async (type, properties) => {
    const { sessionID: id, part, error } = properties;
    const session = await sessionOf(id);
    if (type === "session.created") {
      session.isNew = true;
    } else if (type === "session.error" && session.ending) {
      session.ending = error?.name === "MessageAbortedError" ? "interrupted" : "failed";
    } else if (type === "session.idle" && session.ending) {
      // OpenCode says this twice after an error, and also after a compaction.
      const ending = session.ending;
      session.ending = undefined;
      await endTurn(id, session, ending);
    } else if (type === "permission.asked") {
      const { tool, permission, metadata } = properties;
      await sendCall(type, calls.get(tool?.callID) ?? { sessionID: id, tool: permission, callID: "", args: metadata });
    } else if (type === "question.asked") {
      await send(type, id, { message: properties.questions[0]?.question });
    } else if (type === "session.compacted" && session.start && session.root === id) {
      session.start = send("session.start", id, { source: "compact" });
    } else if (type === "message.part.updated" && !part.state.error.startsWith(HELD)) {
      calls.delete(part.callID);
      await sendCall("tool.after", { ...part, args: part.state.input }, { error: part.state.error });
    }
  };

  return {
    "chat.message": neverFailing(async (/** @type {Data} */ { sessionID }, /** @type {Data} */ { message, parts }) => {
      await background;
      const session = await sessionOf(sessionID);
      session.asked = message;
      if (session.root !== sessionID) {
        session.ending = "completed";
        session.start = send("subagent.start", sessionID, { agent_type: message.agent });
        return;
      }
      // A resumed session has lost its start context, which is what "compact" means to plugins.
      session.start ??= send("session.start", sessionID, { source: session.isNew ? "startup" : "compact" });
      await session.start;
      session.ending = "completed";
      session.isSentBack = parts[0]?.synthetic === true && parts[0].text === session.reason;
      if (session.isSentBack) return;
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
      calls.set(call.callID, { ...call, args: output.args });
    },

    "tool.execute.after": neverFailing(async (/** @type {Call} */ call, /** @type {Data} */ result) => {
      calls.delete(call.callID);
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
      if (isFailedCall || /^(session\.(created|error|idle|compacted)|(permission|question)\.asked)$/.test(type)) {
        background = background.then(neverFailing(() => follow(type, properties)));
      }
    }),

    dispose: neverFailing(async () => {
      isExiting = true;
      await background;
      const started = [...sessions].filter(([id, session]) => session.start && session.root === id);
      await Promise.all(started.map(([id]) => send("session.end", id)));
    }),
  };
};
