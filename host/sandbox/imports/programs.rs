//! A plugin's requests for programs, which are only checked and collected here.

use super::Guest;
use crate::config::Program;
use crate::programs::{Order, folder_for};
use crate::sandbox::wit::errors::Error;
use crate::sandbox::wit::programs::Host;
use crate::text::{one_line, suggestion};
use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

/// The limit counts all calls for one event together, and so also ends a chain of `program-end`s.
const MAX_ORDERS: usize = 20;
const MAX_FILES: usize = 10_000;
const MAX_INPUT_BYTES: usize = 1 << 20;
const MAX_TAG_BYTES: usize = 64 << 10;

impl Guest {
    fn order(
        &mut self,
        name: String,
        files: &[String],
        input: Option<String>,
        tag: Option<String>,
    ) -> Result<bool, Error> {
        let program = self
            .program(&name, input.is_some())
            .map_err(|reason| self.refuse(Error::Denied(reason)))?;
        let size = |text: &Option<String>| text.as_ref().map_or(0, String::len);
        if files.len() > MAX_FILES || size(&input) > MAX_INPUT_BYTES || size(&tag) > MAX_TAG_BYTES {
            return Err(self.too_large(format!(
                "a run can have {MAX_FILES} files, 1 MiB of input and a tag of 64 KiB"
            )));
        }
        let runs = self.runs(&name, program, files);
        if self.access.earlier_orders + self.orders.len() + runs.len() > MAX_ORDERS {
            return Err(self.too_large(format!(
                "it can run at most {MAX_ORDERS} programs on one event"
            )));
        }
        let will_run = !runs.is_empty();
        self.orders
            .extend(runs.into_iter().map(|(folder, files)| Order {
                program: name.clone(),
                folder,
                files,
                input: input.clone(),
                tag: tag.clone(),
            }));
        Ok(will_run)
    }

    fn program(&self, name: &str, has_input: bool) -> Result<&Program, String> {
        let (programs, shown) = (&self.access.programs, one_line(name, 100));
        match programs.get(name) {
            None if programs.is_empty() => Err(format!(
                "its entry lacks the program `{shown}`; `vaulthook plugin inspect` shows what to add"
            )),
            None => Err(format!(
                "its entry lacks the program `{shown}`; {}",
                suggestion(name, programs.keys().map(String::as_str))
            )),
            Some(program) if has_input && !program.stdin => Err(format!(
                "it cannot write to `{name}`, which lacks `stdin = true`"
            )),
            Some(program) => Ok(program),
        }
    }

    /// The folder of each run, with its files: one for each checkout that holds some of them. The
    /// log says what is left out, so that one odd file does not keep the others from being checked.
    fn runs(
        &self,
        name: &str,
        program: &Program,
        files: &[String],
    ) -> Vec<(PathBuf, Vec<PathBuf>)> {
        let (checkouts, mut left_out) = (&self.access.checkouts, Vec::new());
        let (mut by_checkout, mut seen) = (BTreeMap::<_, Vec<_>>::new(), HashSet::new());
        for file in files.iter().filter(|file| seen.insert(*file)) {
            let from_top = || {
                checkouts
                    .spelled(file)
                    .is_none()
                    .then(|| (checkouts.own(), file.clone()))
            };
            match checkouts.place_of(file).or_else(from_top) {
                Some((top, relative)) => by_checkout.entry(top).or_default().push(relative),
                None => left_out.push(format!("`{}` is outside the project", one_line(file, 200))),
            }
        }
        if files.is_empty() || (by_checkout.is_empty() && !program.takes_files()) {
            by_checkout.insert(checkouts.own(), Vec::new());
        }
        let mut runs = Vec::new();
        for (top, mut paths) in by_checkout {
            let Some(folder) = folder_for(program, &checkouts.project_in(top), checkouts.home())
            else {
                self.access.trace.log(&format!(
                    "`{name}` does not run, as its `in` does not cover this project"
                ));
                continue;
            };
            paths.retain(|_| program.takes_files());
            let mut usable = Vec::new();
            for (path, checked) in paths
                .iter()
                .zip(self.access.vault.files_for_program(top, &paths))
            {
                match checked {
                    Ok(file) if file.starts_with(&folder) => usable.push(file),
                    Ok(_) => left_out.push(format!("`{path}` is outside the program's `in`")),
                    Err(reason) => left_out.push(reason),
                }
            }
            runs.extend((!program.takes_files() || !usable.is_empty()).then_some((folder, usable)));
        }
        if let Some(first) = left_out.first().filter(|_| program.takes_files()) {
            let count = crate::text::count(left_out.len(), "file");
            self.access.trace.log(&format!(
                "`{name}` is not given {count}; the first: {first}"
            ));
        }
        runs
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
