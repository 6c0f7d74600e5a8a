//! Starts `vaulthook index`, which updates an index and exits. As a process of its own it can go on
//! after an event has been answered, and no damage to the index can crash the one that started it.

use super::folder::Folder;
use super::update::update;
use crate::background;
use crate::search::notes::Corpus;
use anyhow::Result;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

pub struct Updater(JoinHandle<()>);

impl Updater {
    /// `None` if an update is running already.
    pub fn start(folder: &Folder, corpus: &Corpus) -> Result<Option<Self>> {
        let Some(lock) = folder.try_lock()? else {
            return Ok(None);
        };
        if folder.corpus().is_none_or(|it| it.name() != corpus.name()) {
            folder.save_corpus(corpus)?;
        }
        let started = background::start(&["index".as_ref(), folder.0.as_ref()], lock.try_clone()?);
        let folder = folder.clone();
        let finish = move || match started {
            Ok(mut process) => {
                drop(lock);
                let _ = process.wait();
            }
            // An upgrade may have replaced the program under a running MCP server. A failure of
            // the update is in the index's state.
            Err(_) => drop((update(&folder), lock)),
        };
        Ok(Some(Self(std::thread::Builder::new().spawn(finish)?)))
    }

    /// Runs an update, after any that is under way. Returns false if `gives_up` said so first.
    pub fn run(folder: &Folder, corpus: &Corpus, gives_up: impl Fn() -> bool) -> Result<bool> {
        let (start, mut own) = (Instant::now(), Self::start(folder, corpus)?);
        while !own.as_ref().is_some_and(|own| own.0.is_finished()) {
            if gives_up() {
                return Ok(false);
            }
            std::thread::sleep(Duration::from_micros(500) + start.elapsed() / 100);
            if own.is_none() {
                own = Self::start(folder, corpus)?;
            }
        }
        Ok(true)
    }
}
