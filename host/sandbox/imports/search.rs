//! Search. The work is done in [`crate::search`]; this checks the limits, and translates.

use super::Guest;
use crate::sandbox::wit::errors::Error;
use crate::sandbox::wit::search::{Filter, Hit, Host, Results, Word};
use crate::search::{self, Filters, MatchedWord, Purpose, Query};
use crate::text::one_line;
use crate::vault::Glob;

const MAX_QUERY_BYTES: usize = 8192;
const MAX_HITS: u32 = 100;
const MAX_FILTERS: usize = 16;
const MAX_GLOBS: usize = 256;

impl Guest {
    fn search(
        &mut self,
        text: &str,
        purpose: Purpose,
        filters: Vec<Filter>,
        (offset, limit): (u32, u32),
    ) -> Result<Results, Error> {
        if text.len() > MAX_QUERY_BYTES || limit > MAX_HITS || filters.len() > MAX_FILTERS {
            return Err(self.too_large(format!(
                "a search takes at most {MAX_QUERY_BYTES} bytes and {MAX_FILTERS} filters, and gives at most {MAX_HITS} hits"
            )));
        }
        let Some(index) = &mut self.access.search else {
            let reason =
                "no `read` grant covers a note of the vault, so there is nothing to search";
            return Err(self.refuse(Error::Denied(reason.into())));
        };
        let all = filters.into_iter().map(filter).collect::<Result<_, _>>();
        let query = Query {
            text,
            purpose,
            filters: Filters {
                all: all.map_err(Error::Other)?,
                project: &self.access.identity,
            },
            offset: offset as usize,
            limit: limit as usize,
        };
        let results = index.run(&query);
        let results = results.map_err(|error| Error::Other(format!("{error:#}")))?;
        Ok(Results {
            hits: results.hits.into_iter().map(Hit::from).collect(),
            total: results.total as u32,
            unsearched: Vec::from_iter(results.unsearched.into_iter().map(|it| it.sentence)),
        })
    }
}

impl Host for Guest {
    fn find(
        &mut self,
        query: String,
        filters: Vec<Filter>,
        offset: u32,
        limit: u32,
    ) -> Result<Results, Error> {
        self.search(&query, Purpose::Find, filters, (offset, limit))
    }

    fn related(
        &mut self,
        text: String,
        filters: Vec<Filter>,
        limit: u32,
    ) -> Result<Results, Error> {
        self.search(&text, Purpose::Related, filters, (0, limit))
    }
}

fn filter(filter: Filter) -> Result<search::Filter, String> {
    let short = |text: String| one_line(&text, 1000);
    Ok(match filter {
        Filter::Within(patterns) => search::Filter::Within(globs(&patterns)?),
        Filter::Outside(patterns) => search::Filter::Outside(globs(&patterns)?),
        Filter::ThisProjectOr(patterns) => search::Filter::ThisProjectOr(globs(&patterns)?),
        Filter::NotOfSession(id) => search::Filter::NotOfSession(short(id)),
        Filter::Folder(folder) => search::Filter::Folder(short(folder)),
        Filter::Project(name) => search::Filter::Project(short(name)),
        Filter::Tag(tag) => search::Filter::Tag(short(tag)),
        Filter::Dated((first, last)) => search::Filter::dated(&short(first), &short(last))?,
    })
}

fn globs(patterns: &[String]) -> Result<Vec<Glob>, String> {
    let mut globs = Vec::new();
    for pattern in patterns {
        let malformed = |fault| format!("the pattern `{}` {fault}", one_line(pattern, 200));
        globs.extend(Glob::expand(pattern).map_err(malformed)?);
        if globs.len() > MAX_GLOBS {
            return Err(format!("a filter takes at most {MAX_GLOBS} patterns"));
        }
    }
    Ok(globs)
}

impl From<search::Hit> for Hit {
    fn from(hit: search::Hit) -> Self {
        let word = |MatchedWord {
                        text,
                        rarity,
                        score,
                    }| Word {
            text,
            rarity,
            score,
        };
        Self {
            path: hit.path,
            title: hit.title,
            date: hit.begun.to_string(),
            updated: hit.updated.to_string(),
            project: hit.project,
            line: hit.line as u32,
            excerpt: hit.excerpt,
            passage: hit.passage,
            score: hit.score,
            words: hit.words.into_iter().map(word).collect(),
        }
    }
}
