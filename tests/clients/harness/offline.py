"""Run a real client against a scripted mock model, offline.

Linux only; needs git and util-linux `unshare`. The client gets a loopback-only network and
an environment with little but PATH. Its HOME is OUT/home and it starts in OUT/home/project.
Both may exist already, and the settings in them are kept. The file system is NOT isolated:
scripted tool calls really run.

Script (JSON object, every key optional; {{home}} and {{project}} become paths):
  prompt  the user's message in a headless run
  turns   one entry per model response: an item or a list of items, each one of
            {"text": "..."}    {"thought": "..."}    {"tool": "name", "args": {...}}
            {"shell": "ls"}    {"write": "path", "content": "..."}
            {"edit": "path", "old": "...", "new": "..."}
            {"mcp": "tool", "server": "name", "args": {...}}
            {"status": 400}    an HTTP error
          The first item may add "tokens", the size of the prompt to report, which can set
          off a compaction, and "sleep", in seconds. Titles and summaries use up no turn.
  keys    runs the TUI instead. Steps, after the last of which the client must exit:
            "text"             type it, then press Enter
            {"press": "\\u001b"}   {"sleep": 1}
            {"turns": 2}       wait until the model has answered that many in this run
            {"summaries": 1}   the same for requests to compact
            {"wait": "text"}   until it is drawn after the last key; spaces are ignored.
                               Not for answers, which are drawn in pieces
  config  merged into the client's settings, where it stays
  env     further environment variables

Written to OUT: requests.jsonl ({"kind": "turn", "summary" or "other", "path", "body"}),
stdout.txt (for the TUI, all it drew, without escape sequences) and stderr.txt.
The exit status is the client's, or 124 on timeout.
"""

import argparse
import fcntl
import json
import os
import re
import select
import socket
import struct
import subprocess
import sys
import termios
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8399  # The namespace is private, so a fixed port cannot collide.
URL = f"http://127.0.0.1:{PORT}"
SUMMARY = "Mock summary of the conversation."
ESCAPES = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|[\]P_].*?(\x07|\x1b\\)|[()].|.)", re.DOTALL)


def merged(old, new):
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return {**old, **{key: merged(old.get(key), value) for key, value in new.items()}}


def merge_into(path, settings):
    """Add settings to a JSON file. If that changes it, it loses its comment lines."""
    text = path.read_text(encoding="utf-8") if path.exists() else "{}"
    old = json.loads(re.sub(r"(?m)^\s*//.*", "", text))
    new = merged(old, settings)
    if new != old:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(new, indent=2) + "\n", encoding="utf-8")


class Client:
    """What differs between clients. The model's side defaults to the Chat Completions API."""

    model = "mock-model"
    ready = ""  # What the TUI draws once it takes keys.

    def __init__(self, args):
        self.args = args
        self.home = args.out / "home"
        self.project = self.home / "project"

    def configure(self, config):
        """Point the client at the mock model, and return the variables that it needs."""
        raise NotImplementedError

    def arguments(self, prompt):
        """The client's arguments; for the TUI if there is no prompt."""
        raise NotImplementedError

    def call(self, item):
        """The name and arguments of the tool for a shell, write, edit or mcp item."""
        raise NotImplementedError

    def kind(self, path, body):
        """Whether a request is for a "turn", a "summary" or something "other"."""
        raise NotImplementedError

    def respond(self, path, body, items):
        """The content type and text of the model's answer."""
        message = {"role": "assistant", "content": None}
        for item in items:
            if "text" in item:
                message["content"] = item["text"]
            elif "thought" in item:
                message["reasoning_content"] = item["thought"]
            else:
                calls = message.setdefault("tool_calls", [])
                call = {"index": len(calls), "id": f"call_{time.monotonic_ns()}"}
                if "input" in item:
                    custom = {"name": item["tool"], "input": item["input"]}
                    calls.append({**call, "type": "custom", "custom": custom})
                else:
                    name, args = self.tool(item)
                    function = {"name": name, "arguments": json.dumps(args)}
                    calls.append({**call, "type": "function", "function": function})
        finish = "tool_calls" if "tool_calls" in message else "stop"
        head = {"id": f"chatcmpl-{time.monotonic_ns()}", "created": 0, "model": body["model"]}
        tokens = items[0].get("tokens", 10)
        usage = {"prompt_tokens": tokens, "completion_tokens": 5, "total_tokens": tokens + 5}
        if not body.get("stream"):
            choice = {"index": 0, "message": message, "finish_reason": finish}
            whole = {**head, "object": "chat.completion", "choices": [choice], "usage": usage}
            return "application/json", json.dumps(whole)
        head["object"] = "chat.completion.chunk"
        first = {**head, "choices": [{"index": 0, "delta": message, "finish_reason": None}]}
        last = {**head, "choices": [{"index": 0, "delta": {}, "finish_reason": finish}]}
        lines = [json.dumps(first), json.dumps({**last, "usage": usage}), "[DONE]"]
        return "text/event-stream", "".join(f"data: {line}\n\n" for line in lines)

    def tool(self, item):
        return (item["tool"], item.get("args", {})) if "tool" in item else self.call(item)


class MockModel(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.fail(404)

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        kind = server.client.kind(self.path, body)
        with server.lock:
            record = {"kind": kind, "path": self.path, "body": body}
            print(json.dumps(record, ensure_ascii=False), file=server.log, flush=True)
            if kind == "turn":
                turn = next(server.turns, {"text": "Done."})
            else:
                turn = {"text": SUMMARY if kind == "summary" else "Mock"}
        items = turn if isinstance(turn, list) else [turn]
        time.sleep(items[0].get("sleep", 0))
        if "status" in items[0]:
            self.fail(items[0]["status"])
        else:
            self.send(200, *server.client.respond(self.path, body, items))
        server.answered.append(kind)

    def fail(self, status):
        error = {"error": {"code": status, "message": f"mock error {status}"}}
        self.send(status, "application/json", json.dumps(error))

    def send(self, status, content_type, text):
        data = text.encode()
        try:
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)
        except ConnectionError:
            pass  # The turn was cancelled.


class Terminal:
    """A program on a pseudo-terminal."""

    def __init__(self, command, timeout, **options):
        self.keyboard, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (50, 160))
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *command], stdin=theirs, stdout=theirs, **options
        )
        self.deadline = time.monotonic() + timeout
        self.output = b""
        self.last_key = 0

    def drawn(self, start=0):
        return ESCAPES.sub("", self.output[start:].decode(errors="replace"))

    def until(self, done, what):
        while not done():
            if time.monotonic() > self.deadline:
                raise TimeoutError(f"timed out waiting for {what}")
            if select.select([self.keyboard], [], [], 0.05)[0]:
                self.output += os.read(self.keyboard, 1 << 16)
            elif self.process.poll() is not None and not done():
                raise TimeoutError(f"the client exited while waiting for {what}")

    def sleep(self, seconds):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end or self.process.poll() is not None, "a pause")

    def wait(self, text):
        wanted = "".join(text.split())
        self.until(lambda: wanted in "".join(self.drawn(self.last_key).split()), repr(text))

    def press(self, keys):
        self.last_key = len(self.output)
        os.write(self.keyboard, keys.encode())

    def play(self, steps, answered):
        def count(kind):
            return lambda n: self.until(lambda: answered.count(kind) >= n, f"{kind} {n}")

        actions = {"press": self.press, "sleep": self.sleep, "wait": self.wait}
        actions.update(turns=count("turn"), summaries=count("summary"))
        for step in steps:
            if isinstance(step, str):
                self.sleep(1)  # The turn's hooks may still run after its answer.
                self.press(step)
                self.sleep(1)  # An Enter that follows at once counts as pasted text.
                self.press("\r")
            else:
                [(action, value)] = step.items()
                actions[action](value)
        self.until(lambda: self.process.poll() is not None, "the client to exit")
        return self.process.returncode


def isolate():
    """Run this program again in new network and PID namespaces, with only PATH set."""
    command = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    if os.geteuid() != 0:
        command.append("--map-root-user")
    command += [sys.executable, "-B", *sys.argv[:1], "--isolated", *sys.argv[1:]]
    os.execvpe("unshare", command, {"PATH": os.environ["PATH"]})


def bring_up_loopback():
    if os.getpid() != 1:
        sys.exit("refusing to run outside a fresh namespace")
    siocsifflags, iff_up = 0x8914, 0x1
    with socket.socket() as sock:
        fcntl.ioctl(sock, siocsifflags, struct.pack("16sH22x", b"lo", iff_up))


def converse(client):
    args = client.args
    text = args.script.read_text(encoding="utf-8")
    for name, path in (("{{home}}", client.home), ("{{project}}", client.project)):
        text = text.replace(name, json.dumps(str(path))[1:-1])
    script = json.loads(text)

    tmp = args.out / "tmp"
    tmp.mkdir(parents=True, exist_ok=True)
    env = {"PATH": os.environ["PATH"], "HOME": str(client.home), "TMPDIR": str(tmp)}
    env.update(LANG="C.UTF-8", TERM="xterm-256color")
    # A repository of its own stops the client from looking for settings above the project.
    git = ["git", "-c", "init.defaultBranch=main", "init", "-q", client.project]
    subprocess.run(git, env=env, check=True)
    env.update(client.configure(script.get("config", {})), **script.get("env", {}))
    prompt = None if "keys" in script else script.get("prompt", "Hello")
    command = [args.client, *([] if args.bare else client.arguments(prompt)), *args.extra]

    with (
        open(args.out / "requests.jsonl", "w", encoding="utf-8") as log,
        open(args.out / "stdout.txt", "w", encoding="utf-8") as stdout,
        open(args.out / "stderr.txt", "w", encoding="utf-8") as stderr,
    ):
        server = ThreadingHTTPServer(("127.0.0.1", PORT), MockModel)
        server.client, server.log, server.lock = client, log, threading.Lock()
        server.turns, server.answered = iter(script.get("turns", [])), []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        options = {"cwd": client.project, "env": env, "stderr": stderr, "timeout": args.timeout}
        if prompt is not None:
            options.update(stdin=subprocess.DEVNULL, stdout=stdout)
            return subprocess.run(command, check=False, **options).returncode
        terminal = Terminal(command, **options)
        try:
            return terminal.play([{"wait": client.ready}, *script["keys"]], server.answered)
        finally:
            stdout.write(terminal.drawn())


def main(client):
    parser = argparse.ArgumentParser(
        description=client.__doc__,
        epilog=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--client", required=True, type=os.path.abspath, help="the client's executable")
    add("--script", required=True, type=Path, help="JSON script, see below")
    add("--out", required=True, type=lambda path: Path(path).resolve(), help="see below")
    add("--model", default=client.model, help="model name (default: %(default)s)")
    add("--timeout", type=float, default=120, help="seconds (default: 120)")
    add("--resume", action="store_true", help="continue the latest session")
    add("--ask", action="store_true", help="do not approve every tool call in advance")
    add("--untrusted", action="store_true", help="do not mark the project as trusted")
    add("--bare", action="store_true", help="pass the client only the arguments after --")
    add("--isolated", action="store_true", help=argparse.SUPPRESS)
    add("extra", nargs="*", help="further client arguments, after --")
    args = parser.parse_args()
    if not args.isolated:
        isolate()
    bring_up_loopback()
    try:
        sys.exit(converse(client(args)))
    except (TimeoutError, subprocess.TimeoutExpired) as error:
        print(error, file=sys.stderr)
        sys.exit(124)
