//! Drives the real executable, with real components, in a throw-away home folder.

mod support;

mod acting;
mod agents;
mod approval;
mod architecture;
mod authors;
mod backfill;
mod backfill_kept_out;
#[cfg(unix)]
mod clients;
mod commands;
mod config;
mod context;
mod do_not_repeat;
mod doctor;
mod exporter;
mod exporter_backfill;
mod exporter_editors;
mod exporter_life;
mod history;
mod hook;
mod install;
mod log;
mod manual;
mod patterns;
mod plugin_add;
mod privacy;
mod projects;
mod releases;
mod routing;
mod sandbox;
mod schemas;
mod search;
mod sharing;
mod tracker;
mod transcript;
mod upgrade;
mod wiki;
mod wiki_editors;
mod wiki_lookup;
#[cfg(windows)]
mod windows;
