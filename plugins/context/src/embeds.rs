//! Puts the text of the notes that `![[Note]]` embeds in their place, as far as the grants reach.

use notes::links::{self, key};
use notes::{frontmatter, prose, retired};
use std::cell::OnceCell;
use vaulthook_sdk::vault::{self, File};

/// An embedded note's own embeds are resolved to this depth, which also ends any circle.
const MAX_DEPTH: usize = 3;
/// A session resolves at most this many, and reads this much of each.
const MAX_EMBEDS: usize = 20;
const READ_LIMIT: u32 = 256 << 10;

#[derive(Default)]
pub struct Embeds {
    readable: OnceCell<Vec<File>>,
    count: usize,
}

impl Embeds {
    /// `path` is that of the note with this text. An embed that cannot be resolved stays as it is,
    /// and the user is told once.
    pub fn resolve(&mut self, text: &str, path: &str) -> String {
        self.within(text, &mut vec![path.into()])
    }

    fn within(&mut self, text: &str, chain: &mut Vec<String>) -> String {
        let (mut resolved, mut from) = (String::new(), 0);
        for range in links::embeds(text) {
            let embed = &text[range.clone()];
            let replacement = match self.text_of(embed, chain) {
                Ok(Some((name, inner))) => {
                    chain.push(name);
                    let inner = self.within(&inner, chain);
                    chain.pop();
                    inner
                }
                Ok(None) => continue,
                Err(cause) => {
                    let line = format!("{embed} in {} is only named: {cause}", chain[0]);
                    notes::notify_once(&line, &line);
                    continue;
                }
            };
            resolved.extend([&text[from..range.start], &replacement]);
            from = range.end;
        }
        resolved + &text[from..]
    }

    /// The embedded part's name and text. There is none for an image or the like, and for a part
    /// that embeds itself.
    fn text_of(
        &mut self,
        embed: &str,
        chain: &[String],
    ) -> Result<Option<(String, String)>, String> {
        let (target, part) = links::parse(embed);
        let from = chain
            .last()
            .and_then(|it| it.split('#').next())
            .unwrap_or_default();
        let Some(path) = self.find(target, from) else {
            let ending = target.rsplit_once('.').map_or("", |(_, ending)| ending);
            let is_attachment = ending != "md"
                && ending.len() <= "excalidraw".len()
                && ending.starts_with(|c: char| c.is_ascii_alphabetic())
                && !ending.contains(' ');
            return match is_attachment {
                true => Ok(None),
                false => Err("no such note is within this entry's `read` in vaulthook.toml".into()),
            };
        };
        let name = part.map_or(path.clone(), |part| format!("{path}#{part}"));
        if chain.contains(&name) {
            return Ok(None);
        }
        self.count += 1;
        if chain.len() > MAX_DEPTH || self.count > MAX_EMBEDS {
            return Err(format!(
                "a session gets {MAX_EMBEDS} embeds, {MAX_DEPTH} deep"
            ));
        }
        let note = notes::read_start(&path, READ_LIMIT)?;
        let body = frontmatter::split(&note).1;
        let text = match part {
            None => Some(prose::without_comments(body)),
            Some(id) if id.starts_with('^') => block(&prose::without_comments(body), id),
            Some(heading) => Some(prose::under_heading(body, heading)).filter(|it| !it.is_empty()),
        };
        let text = text.ok_or_else(|| format!("{path} has no such part"))?;
        Ok(Some((name, retired::without(&text))))
    }

    /// As in Obsidian, a note beside the one that embeds it comes first, and then the shortest path.
    fn find(&self, target: &str, from: &str) -> Option<String> {
        if target.is_empty() {
            return Some(from.into());
        }
        let readable = self
            .readable
            .get_or_init(|| vault::find("**/*.md").unwrap_or_default());
        let folder = notes::folder(from);
        let target = key(target.trim_start_matches(['.', '/']));
        let (beside, ending) = (key(folder) + &target, format!("/{target}"));
        let paths = readable.iter().map(|file| (key(&file.path), &file.path));
        let fitting = paths.filter(|(key, _)| *key == target || key.ends_with(&ending));
        let best = fitting.min_by_key(|(key, _)| (*key != beside, key.len()));
        best.map(|(_, path)| path.clone())
    }
}

/// The list item or paragraph that ends with this `^id`, or that stands above it.
fn block(body: &str, id: &str) -> Option<String> {
    let (line, _) = notes::lines(body, 0).find(|(_, line)| line.ends_with(id))?;
    let above = body[..line.end].trim_end().strip_suffix(id)?.trim_end();
    let last = above.rsplit('\n').next()?;

    let is_own_line = above.len() <= line.start;
    match notes::is_list_item(last) && !is_own_line {
        true => Some(last.trim_start().into()),
        false => above.rsplit("\n\n").next().map(Into::into),
    }
}
