//! Brings a config to its preset's current version. This is a three-way merge: what the preset has
//! changed since the config was written is changed here too, unless the user changed it first.

use super::Config;
use crate::presets::Preset;
use crate::toml::{self, to_json, value_to_json};
use anyhow::Result;
use serde_json::Value as Json;
use toml_edit::{Array, DocumentMut, Item, RawString, TableLike, Value};

impl Config {
    /// Whether it names a preset, of which there is a later version.
    pub fn is_outdated(&self) -> bool {
        (1..Preset::VERSION).contains(&self.preset_version)
    }

    /// The upgraded config, and the keys where the user's value stays in place of a new one.
    pub fn upgraded(&self) -> Result<(Self, Vec<String>)> {
        let mut merge = Merge::default();
        let config = self.edited(|own| {
            if self.preset_version >= Preset::VERSION {
                return Ok(());
            }
            let (preset, places) = (self.preset, self.places());
            let old: DocumentMut = preset
                .earlier_config(self.preset_version, &places)
                .parse()?;
            let new: DocumentMut = preset.config(&places).parse()?;
            update_headers(own, &old, &new)?;
            let own = own.as_table_mut();
            merge.table(own, &to_json(old.as_item()), new.as_table(), "");
            let version = i64::from(Preset::VERSION).into();
            toml::set(own, "preset-version", Some(version));
            Ok(())
        })?;
        Ok((config, merge.kept))
    }
}

/// Adds a header for each entry that is new, for the merge to fill, and gives the entries the
/// preset's current comments where the user has not changed those.
fn update_headers(own: &mut DocumentMut, old: &DocumentMut, new: &DocumentMut) -> Result<()> {
    let comment = |config: &DocumentMut, name: &str| {
        let (_, own) = toml::split_text_above(config["plugins"].get(name)?.as_table()?);
        Some(own)
    };
    for (name, _) in new["plugins"].as_table().into_iter().flatten() {
        let (was, now) = (comment(old, name), comment(new, name).unwrap_or_default());
        let is_new = was.is_none() && !toml::table(own, "plugins")?.contains_key(name);
        if is_new {
            toml::add_table(own, "plugins", name)?;
        }
        if let Some(Item::Table(entry)) = toml::table(own, "plugins")?.get_mut(name) {
            let above = toml::text_above(entry).replace("\r\n", "\n");
            let updated = match was {
                None if is_new && above.is_empty() => format!("\n{now}\n"),
                None if is_new => format!("{above}{now}\n"),
                Some(was) if was != now && above.contains(&was) => above.replacen(&was, &now, 1),
                _ => continue,
            };
            entry.decor_mut().set_prefix(updated);
        }
    }
    Ok(())
}

#[derive(Default)]
struct Merge {
    kept: Vec<String>,
}

impl Merge {
    fn table(&mut self, own: &mut dyn TableLike, old: &Json, new: &dyn TableLike, at: &str) {
        // An entry with another `source` is a different plugin under the same name, and is left
        // alone.
        if let (Some(own), Some(new)) = (own.get("source"), new.get("source"))
            && own.as_str() != new.as_str()
        {
            return self.kept.push(at.trim_end_matches('.').into());
        }
        for (key, item) in new.iter().filter(|(key, item)| old[key] != to_json(item)) {
            match own.get_mut(key) {
                Some(own) => self.item(own, &old[key], item, &format!("{at}{key}")),
                None if old[key].is_null() => {
                    // An inline table's last value holds the space before the closing brace.
                    let last = own.iter_mut().last().and_then(|(_, it)| it.as_value_mut());
                    if let Some(last) = last.filter(|it| !has_comment(it)) {
                        last.decor_mut().set_suffix("");
                    }
                    own.insert(key, item.clone());
                }
                // The user removed it.
                None => {}
            }
        }
    }

    fn item(&mut self, own: &mut Item, old: &Json, new: &Item, at: &str) {
        if let (Some(own), Some(new)) = (own.as_table_like_mut(), new.as_table_like()) {
            return self.table(own, old, new, &format!("{at}."));
        }
        match (own, new) {
            (Item::Value(Value::Array(own)), Item::Value(Value::Array(new))) => {
                self.list(own, old.as_array().map_or(&[], Vec::as_slice), new, at);
            }
            (Item::Value(own), Item::Value(new)) if value_to_json(own) == *old => {
                toml::replace(own, new.clone());
            }
            (own, _) if to_json(own) == to_json(new) => {}
            _ => self.kept.push(at.into()),
        }
    }

    /// Tables in a list are told apart by their titles, and other items by their values.
    fn list(&mut self, own: &mut Array, old: &[Json], new: &Array, at: &str) {
        let name = |item: &Json| item.get("title").unwrap_or(item).clone();
        let name_of = |item: &Value| name(&value_to_json(item));
        let indent = own.iter().last().map_or(" ".into(), indent_of);
        for item in new {
            let earlier = old.iter().find(|it| name(it) == name_of(item));
            let same = own.iter_mut().find(|it| name_of(it) == name_of(item));
            match (same, earlier, item) {
                (Some(Value::InlineTable(same)), Some(earlier), Value::InlineTable(item)) => {
                    self.table(same, earlier, item, &format!("{at}."));
                }
                (None, None, _) => own.push_formatted(item.clone().decorated(&indent, "")),
                _ => {}
            }
        }
        let first = own.get(0).map(|item| item.decor().clone());
        let is_dropped = |item: &Value| {
            old.contains(&value_to_json(item)) && new.iter().all(|it| name_of(it) != name_of(item))
        };
        own.retain(|item| !is_dropped(item) || has_comment(item));
        if let (Some(item), Some(first)) = (own.get_mut(0), first)
            && !has_comment(item)
        {
            *item.decor_mut() = first;
        }
    }
}

fn has_comment(value: &Value) -> bool {
    let around = [value.decor().prefix(), value.decor().suffix()].into_iter();
    (around.flatten().filter_map(RawString::as_str)).any(|text| text.contains('#'))
}

/// What goes before an item that follows this one: a new line like its own, or a space.
fn indent_of(item: &Value) -> String {
    let before = item.decor().prefix().and_then(RawString::as_str);
    let line = before.and_then(|text| text.rsplit_once('\n'));
    line.map_or(" ".into(), |(_, indent)| format!("\n{indent}"))
}
