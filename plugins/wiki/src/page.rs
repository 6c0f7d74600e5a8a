//! Answers in pages, so that none floods the model's context.

use serde::Deserialize;

/// The `page` argument, counted from 1.
#[derive(Clone, Copy, Deserialize)]
pub struct Page(usize);

impl Default for Page {
    fn default() -> Self {
        Self(1)
    }
}

impl Page {
    /// This page's items, and a line that says how to get more, if there are more.
    pub fn of<T>(self, items: &[T], size: usize) -> Result<(&[T], String), String> {
        let footer = self.footer(items.len(), size)?;
        let shown = items.chunks(size).nth(self.0 - 1).unwrap_or_default();
        Ok((shown, footer))
    }

    /// How many items come before this page.
    pub fn offset(self, size: usize) -> usize {
        self.0.saturating_sub(1) * size
    }

    /// The line that says how to get more of so many items, if there are more.
    pub fn footer(self, items: usize, size: usize) -> Result<String, String> {
        let (page, last) = (self.0, items.div_ceil(size).max(1));
        if !(1..=last).contains(&page) {
            return Err(format!("there is no page {page}; the last is {last}"));
        }
        let next = page + 1;
        Ok(match page < last {
            true => {
                format!("\nPage {page} of {last}; repeat the call with page={next} for more.\n")
            }
            false => String::new(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_say_what_follows_and_where_they_end() {
        let items = [1, 2, 3];
        assert!(Page(1).of(&items, 2).unwrap().1.contains("page=2"));
        assert_eq!(Page(2).of(&items, 2), Ok((&items[2..], String::new())));
        assert_eq!(
            Page(3).of(&items, 2).unwrap_err(),
            "there is no page 3; the last is 2"
        );
    }
}
