//! Repairs JSON that JavaScript wrote and that a strict parser refuses.

/// Text that a strict parser accepts, if the bytes are JSON at all.
pub fn text(mut json: Vec<u8>) -> String {
    mend_surrogates(&mut json);
    if json.starts_with("\u{feff}".as_bytes()) {
        json.drain(..3);
    }
    String::from_utf8(json).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
}

/// Replaces each lone surrogate escape by `\ufffd`, in place. JavaScript writes one whenever
/// it cuts a string in the middle of an emoji.
pub fn mend_surrogates(json: &mut [u8]) {
    let escapes = memchr::memmem::Finder::new(br"\u");
    let mut from = 0;
    while let Some(found) = escapes.find(&json[from..]) {
        let at = from + found;
        let backslashes = json[..at].iter().rev().take_while(|&&byte| byte == b'\\');
        from = at + 2;
        if backslashes.count() % 2 == 1 {
            continue;
        }
        match (code_unit(json, at), code_unit(json, at + 6)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => from = at + 12,
            (Some(0xd800..=0xdfff), _) => json[at + 2..at + 6].copy_from_slice(b"fffd"),
            _ => {}
        }
    }
}

fn code_unit(json: &[u8], at: usize) -> Option<u16> {
    let digits = json.get(at..at + 6)?.strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        for (json, expected) in [
            (r"a\ud83e b", r"a\ufffd b"),
            (r"\uDD80\uD83E", r"\ufffd\ufffd"),
            (r"\ud83e\ud83e\udd80", r"\ufffd\ud83e\udd80"),
            (r"\\ud83e \\\ud83e", r"\\ud83e \\\ufffd"),
            (r"\u00e9 \ud8", r"\u00e9 \ud8"),
        ] {
            let mut bytes = json.as_bytes().to_vec();
            mend_surrogates(&mut bytes);
            assert_eq!(String::from_utf8(bytes).unwrap(), expected);
        }
    }
}
