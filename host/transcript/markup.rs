//! The XML-like elements in which clients put their own text into a user's message.

/// The trimmed content of the first element with this name.
pub fn element<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{name}>"))?;
    Some(rest.split_once(&format!("</{name}>"))?.0.trim())
}

/// The name of the tag with which the text opens.
pub fn opening_tag(text: &str) -> Option<&str> {
    let rest = text.trim_start().strip_prefix('<')?;
    let end = rest.find(|it: char| !it.is_ascii_alphanumeric() && !"-_".contains(it))?;
    (end > 0 && rest[end..].starts_with(['>', ' ', '\n'])).then(|| &rest[..end])
}

/// The contents, if the text is nothing but elements whose names are of the client's kind.
/// Any text around them shows that a person pasted the markup, since a client adds none.
pub fn envelopes(mut text: &str, is_clients: impl Fn(&str) -> bool) -> Option<String> {
    let mut contents = Vec::new();
    while !text.trim().is_empty() {
        let name = opening_tag(text).filter(|name| is_clients(name))?;
        let (content, rest) = text.split_once('>')?.1.split_once(&format!("</{name}>"))?;
        contents.push(content.trim());
        text = rest;
    }
    (!contents.is_empty()).then(|| contents.join("\n\n"))
}
