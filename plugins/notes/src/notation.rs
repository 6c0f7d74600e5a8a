//! The limits of the explicit do-not-repeat notation, which one plugin writes and another reads.

/// Longer spans are examples, not patterns.
pub const MAX_PATTERN_BYTES: usize = 500;
/// How many globs may follow a pattern.
pub const MAX_GLOBS: usize = 32;
const MAX_GLOB_BYTES: usize = 200;

/// Refuses a glob that has too many alternatives to try. The error is a sentence without a subject.
pub fn check_glob_size(glob: &str) -> Result<(), String> {
    if glob.len() > MAX_GLOB_BYTES || glob.matches('{').count() > 2 {
        return Err(format!(
            "may have at most {MAX_GLOB_BYTES} bytes and two {{a,b}} groups"
        ));
    }
    Ok(())
}
