#!/usr/bin/env python3
"""Run the real Gemini CLI against a scripted mock model. See offline.py."""

import json

from offline import URL, Client, main, merge_into, merged

SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}


class Gemini(Client):
    """Gemini CLI. `config` goes into ~/.gemini/settings.json."""

    model = "gemini-2.5-pro"
    ready = "Type your message"

    def configure(self, config):
        folder = self.home / ".gemini"
        merge_into(folder / "settings.json", merged(SETTINGS, config))
        if not self.args.untrusted:
            merge_into(folder / "trustedFolders.json", {str(self.project): "TRUST_FOLDER"})
        return {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": URL}

    def arguments(self, prompt):
        words = ["--model", self.args.model]
        words += [] if self.args.ask else ["--approval-mode", "yolo"]
        words += ["--resume", "latest"] if self.args.resume else []
        return words + ([] if prompt is None else ["--prompt", prompt])

    def call(self, item):
        if "shell" in item:
            return "run_shell_command", {"command": item["shell"]}
        if "write" in item:
            return "write_file", {"file_path": item["write"], "content": item["content"]}
        if "edit" in item:
            change = {"old_string": item["old"], "new_string": item["new"]}
            return "replace", {"file_path": item["edit"], "instruction": "Edit", **change}
        return f"mcp_{item['server']}_{item['mcp']}", item.get("args", {})

    def kind(self, path, body):
        if ":streamGenerateContent" in path:
            return "turn"
        return (
            "summary"
            if "<state_snapshot>" in json.dumps(body.get("systemInstruction"))
            else "other"
        )

    def part(self, item):
        if "text" in item:
            return {"text": item["text"]}
        if "thought" in item:
            return {"text": item["thought"], "thought": True}
        name, args = self.tool(item)
        return {"functionCall": {"name": name, "args": args}}

    def respond(self, path, body, items):
        if ":countTokens" in path:
            return "application/json", json.dumps({"totalTokens": 10})
        kind = self.kind(path, body)
        parts = [{"text": "{}"}] if kind == "other" else [self.part(item) for item in items]
        tokens = items[0].get("tokens", 10)
        usage = {
            "promptTokenCount": tokens,
            "candidatesTokenCount": 5,
            "totalTokenCount": tokens + 5,
        }
        candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
        text = json.dumps({"candidates": [candidate], "usageMetadata": usage})
        if kind == "turn":
            return "text/event-stream", f"data: {text}\n\n"
        return "application/json", text


if __name__ == "__main__":
    main(Gemini)
