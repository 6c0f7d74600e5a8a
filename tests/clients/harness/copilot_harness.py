#!/usr/bin/env python3
"""Run the real GitHub Copilot CLI against a scripted mock model. See offline.py."""

import json
from pathlib import Path

from offline import URL, Client, main, merge_into


class Copilot(Client):
    """GitHub Copilot CLI. `config` goes into ~/.copilot/settings.json.

    With --model gpt-5.4, edit with {"tool": "apply_patch", "input": "*** Begin Patch..."}.
    """

    ready = "? help"

    def configure(self, config):
        folder = self.home / ".copilot"
        merge_into(folder / "settings.json", config)
        if not self.args.untrusted:
            merge_into(folder / "config.json", {"trustedFolders": [str(self.project)]})
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": self.args.model,
            "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
            # The client unpacks over 200 MB of itself, which all runs can share.
            "COPILOT_PKG_CACHE_HOME": str(Path(self.args.client).parent / "unpacked"),
        }

    def arguments(self, prompt):
        words = [] if self.args.ask else ["--allow-all-tools"]
        words += ["--continue"] if self.args.resume else []
        return words + ([] if prompt is None else ["--prompt", prompt])

    def call(self, item):
        if "shell" in item:
            return "bash", {"command": item["shell"], "description": "Run"}
        if "write" in item:
            path = str(self.project / item["write"])
            return "create", {"path": path, "file_text": item["content"]}
        if "edit" in item:
            path = str(self.project / item["edit"])
            return "edit", {"path": path, "old_str": item["old"], "new_str": item["new"]}
        return f"{item['server']}-{item['mcp']}", item.get("args", {})

    def kind(self, path, body):
        if "detailed summary of the conversation" in json.dumps(body.get("messages", [])[-1:]):
            return "summary"
        return "turn" if body.get("tools") else "other"


if __name__ == "__main__":
    main(Copilot)
