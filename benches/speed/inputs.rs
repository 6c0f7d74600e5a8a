//! Made-up rules, notes and transcripts with the proportions of real ones. Always the same.

use serde_json::{Value, json};

const WORDS: &str = "the a of to and in that is for with when then it we not after before every \
    queue worker retry cache index request config server client module build test schema migration \
    session token value error timeout backoff database handler café naïve because already instead \
    returns changes fails holds reads writes starts waits checks keeps slow empty first second";

/// The time of one of so many notes, which are spread over two years.
pub fn moment(number: usize, notes: usize) -> String {
    let second = 1_700_000_000 + number * (2 * 365 * 86_400 / notes);
    jiff::Timestamp::from_second(second as i64)
        .unwrap()
        .to_string()
}

#[derive(Default)]
pub struct Writer {
    seed: u64,
    records: usize,
    words: Vec<&'static str>,
    has_rare_words: bool,
}

impl Writer {
    pub fn new() -> Self {
        Self {
            words: WORDS.split_whitespace().collect(),
            ..Self::default()
        }
    }

    /// Two in five words of its prose are made up, and as unevenly spread as real ones: the nth of
    /// 200,000 is n times rarer than the first. An index's size and speed depend on that.
    pub fn with_rare_words() -> Self {
        Self {
            has_rare_words: true,
            ..Self::new()
        }
    }

    fn prose_word(&mut self) -> String {
        if !self.has_rare_words || self.number(5) >= 2 {
            return self.word().into();
        }
        let mut rank = 200_000_f64.powf(self.number(1 << 20) as f64 / f64::from(1 << 20)) as usize;
        let mut word = String::from("s");
        while rank > 0 {
            word.extend([b"aeiou"[rank % 5], b"bcdfgklmnprtv"[rank / 5 % 13]].map(char::from));
            rank /= 65;
        }
        word
    }

    fn number(&mut self, below: usize) -> usize {
        self.seed = self
            .seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.seed >> 33) as usize % below
    }

    fn word(&mut self) -> &'static str {
        let index = self.number(self.words.len());
        self.words[index]
    }

    fn name(&mut self) -> String {
        format!("{}_{}{}", self.word(), self.word(), self.number(100))
    }

    /// Repeats a piece until there are at least this many bytes.
    pub fn fill(&mut self, bytes: usize, mut piece: impl FnMut(&mut Self) -> String) -> String {
        let mut text = String::new();
        while text.len() < bytes {
            text += &piece(self);
        }
        text
    }

    pub fn prose(&mut self, bytes: usize) -> String {
        self.fill(bytes, |w| {
            format!("The {}{}. ", w.fill(50, |w| w.prose_word() + " "), w.word())
        })
    }

    pub fn code(&mut self, bytes: usize) -> String {
        self.fill(bytes, |w| {
            format!(
                "    {} = self.{}(\"{}\", {})\n",
                w.name(),
                w.word(),
                w.word(),
                w.name()
            )
        })
    }

    /// Post-mortems of about 300 characters with four spans each, as public ones have.
    pub fn rules(&mut self, bytes: usize) -> String {
        let entries = self.fill(bytes, |w| {
            let (file, wrong, right, story) = (w.name(), w.name(), w.name(), w.prose(110));
            format!(
                "- [2026-03-14] In `src/{file}.py`, calling `{wrong}.close()` broke `{}`. {story}Use `{right}.drain()` instead.\n",
                w.name()
            )
        });
        format!(
            "# Cerebrum\n\n## Do-Not-Repeat\n\n{entries}- Never use `eval()`.\n\n## Decision Log\n"
        )
    }

    /// About 5 KB. One in a hundred mentions a heron.
    pub fn note(&mut self, status: &str) -> String {
        let (title, link, summary) = (self.name(), self.name(), self.prose(400));
        let body = self.fill(4300, |w| w.prose(400) + "\n\n");
        let rare = if self.number(100) == 0 {
            "A Heron landed.\n"
        } else {
            ""
        };
        format!(
            "---\ntitle: {title}\ntags: [work]\nstatus: {status}\n---\n# {title}\n\n## Summary\n{summary}\n\n## Notes\n{body}[[{link}]]\n{rare}"
        )
    }

    /// About 5 KB, as `session_log` writes it.
    pub fn log(&mut self, project: usize, time: &str) -> String {
        let (title, day, summary) = (self.name(), &time[..10], self.prose(400));
        let knowledge = self.fill(4000, |w| w.prose(400) + "\n\n");
        let steps = self.fill(150, |w| format!("- [ ] {}\n", w.prose(1)));
        format!(
            "---\ntitle: \"{title}\"\ntype: log\ncreated: {day}\nupdated: {day}\nended: {time}\n\
             project: \"app{project}\"\nrepo: \"git.example/acme/app{project}\"\n---\n\n# {title}\n\n\
             ## Summary\n\n{summary}\n\n## New knowledge\n\n{knowledge}## Next steps\n\n{steps}"
        )
    }

    /// About 5 KB, as the exporter writes it.
    pub fn conversation(&mut self, project: usize, time: &str) -> String {
        let (title, day, id) = (self.prose(1), &time[..10], self.number(1 << 30));
        let files = self.fill(100, |w| format!("- `src/{}.py`\n", w.name()));
        let turns = self.fill(4000, |w| {
            let (prompt, file, answer) = (w.prose(200), w.name(), w.prose(700));
            format!("### User\n\n{prompt}\n\n### Assistant\n\n- **Edit** `src/{file}.py`\n\n{answer}\n\n")
        });
        format!(
            "---\ntitle: \"{title}\"\ndate: {day}\nagent: \"claude-code\"\nproject: \"app{project}\"\n\
             session_id: \"{id:08x}-1111-4222-8333-444444444444\"\nproject_dir: \"/code/app{project}\"\n\
             repo: \"git.example/acme/app{project}\"\nbranch: \"main\"\nstarted: {time}\nupdated: {time}\n\
             tags: [\"conversation\"]\n---\n\n# {title}\n\n## Files changed\n\n{files}\n## Conversation\n\n{turns}"
        )
    }

    /// One turn of Claude Code: a prompt, thinking, four tool calls with results, and an answer.
    pub fn turn(&mut self) -> String {
        let prompt = self.prose(200);
        let mut lines = self.message("user", json!(prompt), None);
        let reminder = json!({"attachment": {"type": "environment", "text": self.prose(1500)}, "type": "attachment"});
        lines += &self.record(reminder);
        let thinking = json!([{"type": "thinking", "thinking": self.prose(800), "signature": "c2ln".repeat(200)}]);
        lines += &self.message("assistant", thinking, None);
        for tool in ["Read", "Bash", "Edit", "Bash"] {
            let (id, file, output) = (
                format!("toolu_{:024}", self.records),
                format!("/code/src/{}.py", self.word()),
                self.code(2500),
            );
            let input = match tool {
                "Bash" => json!({"command": format!("pytest -x tests/{}.py", self.name())}),
                "Edit" => {
                    json!({"file_path": file, "old_string": self.code(300), "new_string": self.code(400)})
                }
                _ => json!({"file_path": file}),
            };
            lines += &self.message(
                "assistant",
                json!([{"type": "tool_use", "id": id, "name": tool, "input": input}]),
                None,
            );
            let result = json!([{"tool_use_id": id, "type": "tool_result", "content": output}]);
            lines += &self.message("user", result.clone(), Some(json!({"stdout": output})));
            lines += &format!(
                "{}\n",
                json!({"type": "api-request-blob", "message": {"role": "user", "content": result}})
            );
        }
        let answer = format!(
            "{}\n\n- **{}**: `{}`\n\n```python\n{}```\n\n{}",
            self.prose(400),
            self.word(),
            self.name(),
            self.code(300),
            self.prose(300)
        );
        lines + &self.message("assistant", json!([{"type": "text", "text": answer}]), None)
    }

    fn message(&mut self, role: &str, content: Value, result: Option<Value>) -> String {
        let mut fields = json!({"type": role, "message": {"role": role, "content": content}});
        if role == "assistant" {
            fields["message"]["model"] = json!("claude-opus-5");
            fields["message"]["usage"] =
                json!({"input_tokens": 100, "cache_read_input_tokens": 9000, "output_tokens": 20});
        }
        if let Some(result) = result {
            fields["toolUseResult"] = result;
        }
        self.record(fields)
    }

    fn record(&mut self, fields: Value) -> String {
        let id = |number: usize| format!("{number:08x}-1111-4222-8333-444444444444");
        let time = jiff::Timestamp::from_second(1_780_000_000 + self.records as i64).unwrap();
        let mut record =
            json!({"parentUuid": self.records.checked_sub(1).map(id), "isSidechain": false});
        let common = json!({"uuid": id(self.records), "timestamp": time, "cwd": "/code", "sessionId": "bench", "version": "2.1.358", "gitBranch": "main"});
        for part in [fields, common] {
            record
                .as_object_mut()
                .unwrap()
                .extend(part.as_object().unwrap().clone());
        }
        self.records += 1;
        format!("{record}\n")
    }
}
