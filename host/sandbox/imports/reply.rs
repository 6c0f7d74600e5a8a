//! What the plugin says back.

use super::Guest;
use crate::config::Permission;
use crate::event::Kind;
use crate::reply::{Fragment, Verdict};
use crate::sandbox::limits::MAX_REASON;
use crate::sandbox::wit::errors::Error;
use crate::sandbox::wit::reply::Host;
use crate::text::{self, one_line, printable};

/// The limit on all replies together. It is far more than an agent takes, so that it is the context
/// budget that cuts a long text, and tells the model so.
const MAX_BYTES: usize = 4 << 20;
/// What each reply counts for beyond its text, so that a flood of empty ones ends too.
const OVERHEAD: usize = 1 << 10;
const MAX_LINES: usize = 10;

impl Guest {
    fn for_the_model(&self, text: &str) -> String {
        self.access.vault.respell(printable(text))
    }

    fn admit(&mut self, name: &str, carries: fn(&Kind) -> bool, text: &str) -> Result<(), Error> {
        if !self.cause().is_some_and(carries) {
            return Err(Error::Other(format!("this event cannot carry `{name}`")));
        }
        if self.reply_bytes + text.len() + OVERHEAD > MAX_BYTES {
            return Err(self.too_large("its replies would be larger than 4 MiB"));
        }
        self.reply_bytes += text.len() + OVERHEAD;
        Ok(())
    }

    fn decide(&mut self, verdict: fn(String) -> Verdict, reason: &str) -> Result<(), Error> {
        self.require(Permission::Block)?;
        let verdict = verdict(self.for_the_model(text::cut(reason, MAX_REASON)));
        match &verdict {
            Verdict::Ask(reason) => {
                self.admit("ask", |event| matches!(event, Kind::BeforeTool(_)), reason)?
            }
            Verdict::Deny(reason) => self.admit("deny", Kind::can_be_denied, reason)?,
        }
        self.reply.decide(verdict);
        Ok(())
    }
}

impl Host for Guest {
    fn context(&mut self, text: String, source: String, priority: u8) -> Result<(), Error> {
        self.require(Permission::Context)?;
        self.admit("context", Kind::carries_context, &text)?;
        let text = self.for_the_model(text.trim_end());
        if !text.is_empty() {
            self.reply.context.push(Fragment {
                text,
                source: self.for_the_model(&one_line(&source, 300)),
                priority,
            });
        }
        Ok(())
    }

    fn tokens(&mut self, text: String) -> u32 {
        text::tokens(&text).try_into().unwrap_or(u32::MAX)
    }

    fn notify(&mut self, text: String) {
        if self.reply.notices.len() < MAX_LINES {
            let line = self.access.vault.respell(one_line(&text, 500));
            self.reply.notices.push(line);
        } else {
            let reason = format!("it can show at most {MAX_LINES} lines on one event");
            self.access.trace.refuse(&reason);
        }
    }

    fn ask(&mut self, reason: String) -> Result<(), Error> {
        self.decide(Verdict::Ask, &reason)
    }

    fn deny(&mut self, reason: String) -> Result<(), Error> {
        self.decide(Verdict::Deny, &reason)
    }

    fn answer(&mut self, text: String) -> Result<(), Error> {
        self.admit("answer", |event| matches!(event, Kind::Command(_)), &text)?;
        let text = self.for_the_model(&text);
        self.reply.answer += &text;
        Ok(())
    }

    fn resume(&mut self, reason: String) -> Result<bool, Error> {
        self.require(Permission::Resume)?;
        let mut kept = self.for_the_model(text::cut(reason.trim_end(), MAX_REASON));
        self.admit("resume", Kind::can_be_resumed, &kept)?;
        if reason.trim_end().len() > MAX_REASON {
            kept += "\n[The rest is cut.]";
            self.access.trace.log(&format!(
                "its reason for `resume` is cut to {MAX_REASON} bytes"
            ));
        }
        self.reply.resume.get_or_insert(kept);
        Ok(self.access.may_resume)
    }

    fn alert(&mut self, text: String) -> Result<(), Error> {
        self.require(Permission::Alert)?;
        let line = self.access.vault.respell(one_line(&text, 200));
        self.alert.get_or_insert(line);
        Ok(())
    }
}
