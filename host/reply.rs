//! What plugins say back, in the same words for every agent.

#[derive(Clone, Default)]
pub struct Reply {
    /// For the model.
    pub context: Vec<Fragment>,
    /// For the user, a line each.
    pub notices: Vec<String>,
    pub verdict: Option<Verdict>,
    /// Why the agent must go on instead of ending its turn. The model reads it.
    pub resume: Option<String>,
    /// For the caller of a command.
    pub answer: String,
    /// For `preview`, a line each.
    pub explanation: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fragment {
    pub text: String,
    pub source: String,
    pub priority: u8,
}

/// What a plugin decides about a tool call or a prompt. No plugin can approve one.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Ask(String),
    Deny(String),
}

/// How much context an agent takes from one hook.
#[derive(Clone, Copy)]
pub struct ContextLimit {
    pub units: usize,
    pub units_of: fn(char) -> usize,
}

impl Reply {
    /// The strictest verdict wins; of equal ones, the first.
    pub fn decide(&mut self, verdict: Verdict) {
        if matches!(
            (&self.verdict, &verdict),
            (None, _) | (Some(Verdict::Ask(_)), Verdict::Deny(_))
        ) {
            self.verdict = Some(verdict);
        }
    }

    /// A plugin's reply, with its name on all that a person may read.
    pub fn signed(self, plugin: &str) -> Self {
        let signed = |text: String| format!("{plugin}: {text}");
        let verdict = self.verdict.map(|verdict| match verdict {
            Verdict::Ask(reason) => Verdict::Ask(signed(reason)),
            Verdict::Deny(reason) => Verdict::Deny(signed(reason)),
        });
        Self {
            notices: self.notices.into_iter().map(signed).collect(),
            explanation: self.explanation.into_iter().map(signed).collect(),
            verdict,
            resume: self.resume.map(signed),
            ..self
        }
    }

    pub fn add(&mut self, later: Self) {
        self.context.extend(later.context);
        self.notices.extend(later.notices);
        later.verdict.into_iter().for_each(|it| self.decide(it));
        let reasons = self.resume.take().into_iter().chain(later.resume);
        self.resume = reasons.reduce(|first, second| first + Fragment::SEPARATOR + &second);
        self.answer += &later.answer;
        self.explanation.extend(later.explanation);
    }

    /// The context as the model gets it.
    pub fn context_text(&self) -> String {
        let texts: Vec<_> = self
            .context
            .iter()
            .map(|fragment| fragment.text.as_str())
            .collect();
        texts.join(Fragment::SEPARATOR)
    }

    /// The names of the kinds of reply that this holds.
    pub fn kinds(&self) -> Vec<String> {
        let kinds = [
            ("context", !self.context.is_empty()),
            ("notify", !self.notices.is_empty()),
            ("ask", matches!(self.verdict, Some(Verdict::Ask(_)))),
            ("deny", matches!(self.verdict, Some(Verdict::Deny(_)))),
            ("resume", self.resume.is_some()),
            ("answer", !self.answer.is_empty()),
        ];
        kinds
            .into_iter()
            .filter(|(_, present)| *present)
            .map(|(name, _)| name.into())
            .collect()
    }
}

impl Fragment {
    pub const SEPARATOR: &str = "\n\n";
}
