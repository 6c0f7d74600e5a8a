//! The files of an export: lists of conversations, bare or in zips, and a manifest of the zips.

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::conversation;
use crate::transcript::Past;

const BOM: &str = "\u{feff}";

/// Whether a file of this name, in lower case, can hold an export's conversations.
pub fn is_part(name: &str) -> bool {
    is_list(name) || name.ends_with(".zip")
}

/// A large export has several lists, such as `conversations-001.json`.
fn is_list(name: &str) -> bool {
    name.starts_with("conversations") && name.ends_with(".json")
}

/// Whether a file is a zip or a JSON array, whatever it is called.
pub fn is_export(path: &Path) -> Result<bool> {
    let mut file = BufReader::new(File::open(path)?);
    let start = String::from_utf8_lossy(file.fill_buf()?);
    Ok(start.starts_with("PK") || start.trim_start_matches(BOM).trim_start().starts_with('['))
}

/// If `path` is an export's manifest, where the zips with its conversations should be.
pub fn listed_zips(path: &Path) -> Option<Vec<PathBuf>> {
    #[derive(Deserialize)]
    struct Manifest {
        data_files: Vec<Listed>,
    }
    #[derive(Deserialize)]
    struct Listed {
        filename: PathBuf,
    }
    let name = path.file_name()?.to_str()?;
    if !(name.starts_with("manifest") && name.ends_with(".json") && path.is_file()) {
        return None;
    }
    let text = std::fs::read_to_string(path).ok()?;
    let manifest: Manifest = serde_json::from_str(text.trim_start_matches(BOM)).ok()?;
    let names = (manifest.data_files.iter()).filter_map(|it| it.filename.file_name()?.to_str());
    let names = names.filter(|name| name.starts_with("conversations"));
    Some(names.map(|name| path.with_file_name(name)).collect())
}

/// Hands over each conversation in a zip or JSON file, holding only one in memory at a time.
/// Returns false for a zip that has no list of conversations.
pub fn read(path: &Path, mut each: impl FnMut(Result<Past>)) -> Result<bool> {
    let mut file = BufReader::new(File::open(path)?);
    if !file.fill_buf()?.starts_with(b"PK") {
        return read_list(file, each).map(|()| true);
    }
    let mut zip = zip::ZipArchive::new(file).context("the zip is damaged; download it again")?;
    let list = |index| {
        let path = zip.name_for_index(index)?.ok()?;
        let name = path.rsplit(['/', '\\']).next()?.to_ascii_lowercase();
        is_list(&name).then_some((name, index))
    };
    let lists: Vec<_> = (0..zip.len()).filter_map(list).collect();
    for (name, index) in &lists {
        let list = zip.by_index(*index).map_err(Into::into);
        if let Err(error) = list.and_then(|list| read_list(list, &mut each)) {
            each(Err(error.context(name.clone())));
        }
    }
    Ok(!lists.is_empty())
}

pub(super) fn read_list(json: impl Read, each: impl FnMut(Result<Past>)) -> Result<()> {
    struct Conversations<F>(F);

    impl<'de, F: FnMut(Result<Past>)> Visitor<'de> for Conversations<F> {
        type Value = ();

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("claude.ai's list of conversations")
        }

        fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
            let mut number = 0;
            while let Some(json) = list.next_element::<Box<RawValue>>()? {
                number += 1;
                (self.0)(conversation(&json).with_context(|| format!("conversation {number}")));
            }
            Ok(())
        }
    }

    let mut json = BufReader::with_capacity(1 << 16, json);
    if json.fill_buf()?.starts_with(BOM.as_bytes()) {
        json.consume(BOM.len());
    }
    let mut json = serde_json::Deserializer::from_reader(json);
    (json.deserialize_seq(Conversations(each)))
        .context("the export is cut short or damaged; download it again")?;
    ensure!(
        json.end().is_ok(),
        "more follows its list of conversations; keep each list in a file of its own"
    );
    Ok(())
}
