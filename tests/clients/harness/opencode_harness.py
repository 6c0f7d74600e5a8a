#!/usr/bin/env python3
"""Run the real OpenCode against a scripted mock model. See offline.py."""

import json

from offline import URL, Client, main, merge_into, merged


class OpenCode(Client):
    """OpenCode. `config` is passed in OPENCODE_CONFIG_CONTENT, so it lasts for one run.

    It has no folder trust and asks only where `config` says so: --untrusted and --ask do
    nothing. With --model gpt-5.4, edit with {"tool": "apply_patch", "args": {"patchText": ...}}.
    """

    ready = "ctrl+p commands"

    def configure(self, config):
        # Make its plugin library look installed. It would try at each start, under a lock
        # that can hold up the next run for a minute.
        folder = self.home / ".config" / "opencode"
        (folder / "node_modules").mkdir(parents=True, exist_ok=True)
        root = {"dependencies": {"@opencode-ai/plugin": "*"}}
        merge_into(folder / "package-lock.json", {"packages": {"": root}})
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{URL}/v1"},
            "models": {self.args.model: {"limit": {"context": 1_000_000, "output": 8000}}},
        }
        settings = {
            "provider": {"mock": provider},
            "enabled_providers": ["mock"],
            "model": f"mock/{self.args.model}",
            "autoupdate": False,
            "share": "disabled",
        }
        return {
            "OPENCODE_CONFIG_CONTENT": json.dumps(merged(settings, config)),
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
            "npm_config_offline": "true",
        }

    def arguments(self, prompt):
        words = [] if prompt is None else ["run", prompt]
        return words + (["--continue"] if self.args.resume else [])

    def call(self, item):
        if "shell" in item:
            return "bash", {"command": item["shell"]}
        if "write" in item:
            return "write", {"filePath": item["write"], "content": item["content"]}
        if "edit" in item:
            change = {"oldString": item["old"], "newString": item["new"]}
            return "edit", {"filePath": item["edit"], **change}
        return f"{item['server']}_{item['mcp']}", item.get("args", {})

    def kind(self, path, body):
        if body.get("tools"):
            return "turn"
        return (
            "other" if "title generator" in json.dumps(body.get("messages", [])[:1]) else "summary"
        )


if __name__ == "__main__":
    main(OpenCode)
