//! How what a plugin asks for differs from what the user approved. `wording` puts it into English.

use super::{Authority, OnError, Permission, Program, Scope};
use crate::event::Kind;
use crate::vault::{Access, Glob, Uncovered, wildcard_matches};
use std::path::PathBuf;

/// One way in which a plugin asks for more than it has. An entry runs only if there is none.
#[derive(Debug, PartialEq)]
pub enum Widening {
    /// It would run outside the vault too.
    Everywhere,
    /// It would run only outside the vault, where it has not.
    Outside,
    /// It ran only outside the vault, and would run inside it.
    Inside,
    /// It would get a new event, or an approved one for more tools. `None` is every tool.
    Event {
        name: String,
        tools: Option<Vec<String>>,
    },
    Permission(Permission),
    /// It would send the agent back to work this often in a row.
    Resumes(u32),
    Program(Program),
    DenyOnError,
    Files {
        access: Access,
        globs: Vec<Glob>,
        /// Whether the globs are approved exclusions that no longer hold, rather than new grants.
        were_excluded: bool,
        /// The exclusions that hold now.
        except: Vec<Glob>,
    },
    Commands(Vec<String>),
    /// A mount is new, or leads to another folder.
    Mount {
        name: String,
        folder: PathBuf,
    },
    /// Its code is not the code that was approved.
    Code(String),
    /// It asks for nothing, but was never approved, and so may not even be loaded.
    Loading,
    /// Its manifest asks for more time or memory than usual. That is shown, and needs no approval.
    TimeoutMs(u64),
    MemoryMb(u64),
}

impl Authority {
    /// All that it allows.
    pub fn beyond_nothing(&self) -> Vec<Widening> {
        self.beyond(&Self {
            scope: Scope::Inside,
            ..Self::default()
        })
    }

    /// What it allows that `approved` does not.
    pub fn beyond(&self, approved: &Self) -> Vec<Widening> {
        // The pattern has no `..` and the matches no catch-all, so that a new field or value does
        // not compile until it is compared here.
        let Self {
            on,
            scope,
            tools,
            commands,
            allow,
            grants,
            on_error,
            programs,
            max_resumes: _,
        } = self;
        let mut more = Vec::new();
        match (scope, approved.scope) {
            (Scope::Everywhere, Scope::Inside) => more.push(Widening::Everywhere),
            (Scope::Outside, Scope::Inside) => more.push(Widening::Outside),
            (Scope::Everywhere | Scope::Inside, Scope::Outside) => more.push(Widening::Inside),
            (_, Scope::Everywhere)
            | (Scope::Inside, Scope::Inside)
            | (Scope::Outside, Scope::Outside) => {}
        }
        let sees_more_tools = !covers_tools(approved.tools.as_deref(), tools.as_deref());
        for name in on {
            if !approved.on.contains(name) || (Kind::is_about_a_tool(name) && sees_more_tools) {
                let (name, tools) = (name.clone(), tools.clone());
                more.push(Widening::Event { name, tools });
            }
        }
        let permissions = allow.iter().copied().filter(|new| !approved.allows(*new));
        // `Resumes` stands for that permission, together with its number.
        let permissions = permissions.filter(|new| *new != Permission::Resume);
        more.extend(permissions.map(Widening::Permission));
        more.extend(
            (self.resumes() > approved.resumes()).then(|| Widening::Resumes(self.resumes())),
        );
        for (name, program) in programs {
            if !(approved.programs.get(name)).is_some_and(|given| given.covers(program)) {
                more.push(Widening::Program(program.clone()));
            }
        }
        match (on_error, approved.on_error) {
            (OnError::Deny, OnError::Continue) => more.push(Widening::DenyOnError),
            (OnError::Deny, OnError::Deny) | (OnError::Continue, _) => {}
        }
        for (access, Uncovered { added, lifted }) in grants.beyond(&approved.grants) {
            for (globs, were_excluded) in [(added, false), (lifted, true)] {
                more.extend((!globs.is_empty()).then(|| Widening::Files {
                    access,
                    globs,
                    were_excluded,
                    except: grants.of(access).excluded.clone(),
                }));
            }
        }
        let mut commands = commands.clone();
        commands.retain(|name| !approved.commands.contains(name));
        more.extend((!commands.is_empty()).then_some(Widening::Commands(commands)));
        more
    }
}

/// Whether the `approved` filter surely selects each tool call that the `asked` one does.
fn covers_tools(approved: Option<&[String]>, asked: Option<&[String]>) -> bool {
    let covers = |old: &String, new: &String| {
        let is_class = matches!(new.as_str(), "edit" | "shell");
        old == new || old == "*" || (!is_class && wildcard_matches(old, new))
    };
    approved.is_none_or(|approved| {
        let is_covered = |new| approved.iter().any(|old| covers(old, new));
        asked.is_some_and(|asked| asked.iter().all(is_covered))
    })
}
