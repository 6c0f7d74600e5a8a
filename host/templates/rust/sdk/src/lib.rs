//! Write a vaulthook plugin in Rust: a manifest, a handler and [`plugin!`].
//!
//! ```no_run
//! use vaulthook_sdk::{Event, Kind, Result, reply, vault};
//!
//! vaulthook_sdk::plugin!(
//!     r#"{"name": "todo", "version": "1.0.0", "description": "Tells the model my to-do list",
//!         "on": ["session-start"], "allow": ["context"], "read": ["todo.md"]}"#,
//!     handle
//! );
//!
//! fn handle(event: Event) -> Result {
//!     if let Kind::SessionStart(_) = event.kind {
//!         reply::context(&vault::read("todo.md")?, "todo.md", 100)?;
//!     }
//!     Ok(())
//! }
//! # fn main() {}
//! ```
//!
//! The modules are the interfaces of `wit/plugin.wit`. They work only inside the sandbox,
//! so keep logic in plain functions, which `cargo test` can run.

use serde::de::DeserializeOwned;

#[doc(hidden)]
pub mod __bindings {
    wit_bindgen::generate!({
        path: "../../wit",
        pub_export_macro: true,
        export_macro_name: "__export",
        default_bindings_module: "$crate::__bindings",
        additional_derives: [Clone, PartialEq, Eq],
        // These hold floating-point numbers.
        additional_derives_ignore: ["word", "hit", "results"],
    });
}

pub use __bindings::vaulthook::plugin::errors::Error;
pub use __bindings::vaulthook::plugin::events::{
    CommandCall, Edit, Event, Kind, LaterEvent, Session, ToolCall, ToolOutcome,
};
pub use __bindings::vaulthook::plugin::{
    git, host, programs, project, reply, search, shell, state, transcript, vault,
};

/// What a handler returns. `?` takes any error, and `Err("text".into())` makes one.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The plugin's `settings` table from `vaulthook.toml`.
pub fn settings<T: DeserializeOwned>() -> Result<T> {
    serde_json::from_str(&host::settings()).map_err(|error| format!("bad settings: {error}").into())
}

/// Turns [`Error::NotFound`] into `None`: `optional(vault::read("todo.md"))?`.
pub fn optional<T>(result: std::result::Result<T, Error>) -> std::result::Result<Option<T>, Error> {
    match result {
        Err(Error::NotFound(_)) => Ok(None),
        other => other.map(Some),
    }
}

impl Error {
    /// The sentence that names the file and the cause.
    pub fn message(&self) -> &str {
        let (Self::Denied(text) | Self::NotFound(text) | Self::TooLarge(text) | Self::Other(text)) =
            self;
        text
    }
}

impl CommandCall {
    /// The command's arguments.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.arguments)
            .map_err(|error| format!("bad arguments: {error}").into())
    }
}

impl LaterEvent {
    /// The event's details.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.details).map_err(|error| format!("bad details: {error}").into())
    }
}

/// How a program that [`programs::run`] asked for has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProgramEnd {
    /// Its name in the plugin's entry.
    pub program: String,
    pub tag: String,
    /// "exited", "timed-out", "killed" or "not-started".
    pub status: String,
    /// `None` unless it exited.
    pub exit_code: Option<i32>,
    pub output: String,
}

/// The result of a program, if that is what the event is.
pub fn program_end(event: &Event) -> Option<ProgramEnd> {
    let details: serde_json::Value = match &event.kind {
        Kind::Other(later) if later.name == "program-end" => later.parse().ok()?,
        _ => return None,
    };
    let text = |key: &str| details[key].as_str().unwrap_or_default().to_owned();
    Some(ProgramEnd {
        program: text("program"),
        tag: text("tag"),
        status: text("status"),
        exit_code: details["exit-code"].as_i64().map(|code| code as i32),
        output: text("output"),
    })
}

/// Exports a plugin, given its manifest (JSON) and a `fn(Event) -> Result`.
#[macro_export]
macro_rules! plugin {
    ($manifest:expr, $handle:expr $(,)?) => {
        const _: () = {
            struct Plugin;

            impl $crate::__bindings::Guest for Plugin {
                fn manifest() -> ::std::string::String {
                    ::std::convert::Into::into($manifest)
                }

                fn handle(
                    event: $crate::Event,
                ) -> ::std::result::Result<(), ::std::string::String> {
                    $crate::__run($handle, event)
                }
            }

            #[cfg(target_family = "wasm")]
            $crate::__bindings::__export!(Plugin);

            // A native build exports nothing, and would call the whole plugin dead code.
            #[cfg(not(target_family = "wasm"))]
            let _ = <Plugin as $crate::__bindings::Guest>::handle;
        };
    };
}

#[doc(hidden)]
pub fn __run(handle: fn(Event) -> Result, event: Event) -> std::result::Result<(), String> {
    // A panic ends in a trap, which carries no message.
    std::panic::set_hook(Box::new(|panic| host::log(&panic.to_string())));
    handle(event).map_err(|error| match error.downcast_ref::<Error>() {
        Some(error) => error.message().to_owned(),
        None => error.to_string(),
    })
}
