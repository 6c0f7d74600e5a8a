//! A plugin's requests for programs, which are only checked and collected here.

use super::Guest;
use crate::programs::Order;
use crate::sandbox::wit::errors::Error;
use crate::sandbox::wit::programs::Host;
use crate::text::{one_line, suggestion};
use std::path::{Path, PathBuf};

/// The limit counts all calls for one event together, and so also ends a chain of `program-end`s.
const MAX_ORDERS: usize = 20;
const MAX_FILES: usize = 1000;
const MAX_INPUT_BYTES: usize = 1 << 20;
const MAX_TAG_BYTES: usize = 64 << 10;

impl Guest {
    fn order(
        &mut self,
        program: String,
        files: &[String],
        input: Option<String>,
        tag: Option<String>,
    ) -> Result<bool, Error> {
        let denied = |reason| Err(self.refuse(Error::Denied(reason)));
        let Some(runnable) = self.access.programs.get(&program) else {
            let hint = suggestion(&program, self.access.programs.keys().map(String::as_str));
            return denied(format!(
                "its entry's `programs` lack `{}`; {hint}",
                one_line(&program, 100)
            ));
        };
        let Some(folder) = runnable.folder.clone() else {
            return Ok(false);
        };
        if input.is_some() && !runnable.takes_input {
            return denied(format!(
                "it cannot write to `{program}`, which lacks `stdin = true`"
            ));
        }
        if self.access.earlier_orders + self.orders.len() >= MAX_ORDERS {
            return Err(self.too_large(format!(
                "it can run at most {MAX_ORDERS} programs on one event"
            )));
        }
        let size = |text: &Option<String>| text.as_ref().map_or(0, String::len);
        if files.len() > MAX_FILES || size(&input) > MAX_INPUT_BYTES || size(&tag) > MAX_TAG_BYTES {
            return Err(self.too_large(format!(
                "a run can have {MAX_FILES} files, 1 MiB of input and a tag of 64 KiB"
            )));
        }
        let (takes_files, mut checked) = (runnable.takes_files, Vec::new());
        for file in files.iter().filter(|_| takes_files) {
            let file = self.file_for_program(file, &folder)?;
            checked.extend(file.filter(|file| !checked.contains(file)));
        }
        if takes_files && checked.is_empty() {
            return Ok(false);
        }
        self.orders.push(Order {
            program,
            files: checked,
            input,
            tag,
        });
        Ok(true)
    }

    /// `None` for a file that is gone, or that is the project's but lies outside `folder`.
    fn file_for_program(&mut self, path: &str, folder: &Path) -> Result<Option<PathBuf>, Error> {
        let checkouts = &self.access.checkouts;
        let relative = match checkouts.place_of(path) {
            Some((top, relative)) if top == checkouts.own() => relative,
            Some(_) => return Ok(None),
            None if checkouts.real(path).is_none() => path.into(),
            None => {
                let reason = format!("`{}` is outside the project", one_line(path, 200));
                return Err(self.refuse(Error::Denied(reason)));
            }
        };
        match self.in_vault(|vault| vault.project_file(&relative)) {
            Err(Error::NotFound(_)) => Ok(None),
            file => Ok(Some(file?).filter(|file| file.starts_with(folder))),
        }
    }
}

impl Host for Guest {
    fn run(
        &mut self,
        name: String,
        files: Vec<String>,
        input: Option<String>,
        tag: String,
    ) -> Result<bool, Error> {
        self.order(name, &files, input, Some(tag))
    }

    fn start(
        &mut self,
        name: String,
        files: Vec<String>,
        input: Option<String>,
    ) -> Result<bool, Error> {
        self.order(name, &files, input, None)
    }
}
