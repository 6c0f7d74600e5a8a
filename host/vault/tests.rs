//! Paths, globs and grants, held against a plain reading of their rules.

use super::*;
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use std::fs;
use std::path::{Component, Path};
use std::sync::LazyLock;

const NAMES: [&str; 6] = ["a", "b", "ab", "ba", ".a", "CLAUDE.md"];
const PARTS: [&str; 14] = [
    "a",
    "b",
    "ab",
    ".a",
    "CLAUDE.md",
    "*",
    "*",
    "**",
    "**",
    "**",
    "a*",
    "*a",
    "*a*",
    ".*",
];

/// All paths of up to four of the names.
static PATHS: LazyLock<Vec<VaultPath>> = LazyLock::new(|| {
    let longer = |paths: &Vec<String>| {
        Some(
            paths
                .iter()
                .flat_map(|path| NAMES.map(|name| format!("{path}/{name}")))
                .collect(),
        )
    };
    let levels = std::iter::successors(Some(NAMES.map(String::from).into()), longer);
    levels.take(4).flatten().map(|text| path(&text)).collect()
});

fn path(text: &str) -> VaultPath {
    VaultPath::new(text).unwrap()
}

fn glob(text: &str) -> Glob {
    Glob::new(text).unwrap()
}

fn globs() -> impl Strategy<Value = Glob> {
    vec(select(&PARTS[..]), 1..4).prop_map(|parts| glob(&parts.join("/")))
}

fn patterns() -> impl Strategy<Value = Patterns> {
    (vec(globs(), 0..4), vec(globs(), 0..2))
        .prop_map(|(included, excluded)| Patterns { included, excluded })
}

fn grants() -> impl Strategy<Value = Grants> {
    (patterns(), patterns()).prop_map(|(read, write)| Grants { read, write })
}

fn vault(folder: &Path, grants: Grants) -> Vault {
    let roots = Roots {
        vault: folder.into(),
        ..Roots::default()
    };
    Vault::new(roots, grants, 1 << 20)
}

/// The rules as the manual gives them, by trying every way.
fn fits(parts: &[&str], names: &[&str]) -> bool {
    fn spells(part: &[u8], name: &[u8]) -> bool {
        match part {
            [] => name.is_empty(),
            [b'*', rest @ ..] => (0..=name.len()).any(|used| spells(rest, &name[used..])),
            [letter, rest @ ..] => name.first() == Some(letter) && spells(rest, &name[1..]),
        }
    }
    match (parts, names) {
        ([], _) | (_, []) => parts.is_empty() && names.is_empty(),
        (["**"], _) => names.iter().all(|name| !name.starts_with('.')),
        (["**", rest @ ..], [name, below @ ..]) => {
            fits(rest, names) || (!name.starts_with('.') && fits(parts, below))
        }
        ([part, rest @ ..], [name, below @ ..]) => {
            (part.starts_with('.') || !name.starts_with('.'))
                && spells(part.as_bytes(), name.as_bytes())
                && fits(rest, below)
        }
    }
}

#[test]
fn a_mount_must_be_named_and_an_accent_matches_in_either_form() {
    for (pattern, text, expected) in [
        ("**", "@m/a", false),
        ("*/a", "@m/a", false),
        ("@m/**", "@n/a", false),
        ("@m/**", "m/a", false),
        ("@m/**", "@m/a/b", true),
        ("caf\u{e9}/*", "cafe\u{301}/a", true),
        ("[ab]?", "a1", false),
        ("[ab]?", "[ab]?", true),
    ] {
        assert_eq!(
            glob(pattern).matches(&path(text)),
            expected,
            "{pattern} {text}"
        );
    }
    assert!(!glob("**").covers(&glob("@m/a")) && !glob("**").overlaps(&glob("@m/a")));
}

#[test]
fn the_deepest_pattern_does_not_backtrack() {
    let deepest = glob(&("**/".repeat(31) + &"*a".repeat(400)));
    assert!(!deepest.matches(&path(&("a/".repeat(31) + &"a".repeat(900) + "b"))));
    assert!(deepest.covers(&deepest) && deepest.overlaps(&deepest));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 128, ..Default::default() })]

    #[test]
    fn an_accepted_path_stays_below_its_root(texts in vec("(/|\\.|\\.\\.|a|@|~|\\\\|\0|é){0,6}", 100)) {
        for accepted in texts.iter().filter_map(|text| VaultPath::new(text).ok()) {
            let relative = accepted.split().1;
            let parts: Vec<_> = Path::new(relative).components().collect();
            prop_assert!(parts.iter().all(|part| matches!(part, Component::Normal(_))));
            prop_assert_eq!(parts.len(), relative.split('/').count());
            prop_assert!(!relative.contains(['\\', '\0']));
        }
    }

    #[test]
    fn a_glob_matches_what_the_rules_say(glob in globs()) {
        let text = glob.to_string();
        let parts: Vec<_> = text.split('/').collect();
        for path in PATHS.iter() {
            let names: Vec<_> = path.as_str().split('/').collect();
            prop_assert_eq!(glob.matches(path), fits(&parts, &names), "{}", path);
        }
    }

    #[test]
    fn covering_and_overlapping_never_claim_too_much_safety(glob in globs(), others in vec(globs(), 20)) {
        let (ours, rest): (Vec<_>, Vec<_>) = PATHS.iter().partition(|path| glob.matches(path));
        prop_assert!(glob.covers(&glob));
        for other in &others {
            prop_assert!(!glob.covers(other) || !rest.iter().any(|path| other.matches(path)), "{}", other);
            prop_assert!(glob.overlaps(other) || !ours.iter().any(|path| other.matches(path)), "{}", other);
            prop_assert_eq!(glob.overlaps(other), other.overlaps(&glob), "{}", other);
        }
    }

    #[test]
    fn against_a_plain_path_covering_and_overlapping_are_matching(glob in globs(), paths in vec(select(&PATHS[..]), 50)) {
        for path in paths {
            let plain = self::glob(path.as_str());
            prop_assert_eq!((glob.covers(&plain), glob.overlaps(&plain)), (glob.matches(&path), glob.matches(&path)));
        }
    }

    #[test]
    fn whatever_grants_allow_was_approved_or_is_shown(new in grants(), approved in grants()) {
        let uncovered = new.beyond(&approved);
        prop_assert!(new.beyond(&new).iter().all(|(_, more)| *more == Uncovered::default()));
        let (mut new, mut approved) = (vault(Path::new("/v"), new), vault(Path::new("/v"), approved));
        for path in &PATHS[..258] {
            for (access, shown) in &uncovered {
                let is_lifted = |glob: &Glob| Exclusion::new(glob.below_mount()).steps_above(path.as_str()).is_some();
                let is_shown = shown.added.iter().any(|glob| glob.matches(path)) || shown.lifted.iter().any(is_lifted);
                let may = |vault: &mut Vault| vault.check(path.as_str(), *access).is_ok();
                prop_assert!(!may(&mut new) || may(&mut approved) || is_shown, "{}", path);
            }
        }
    }

    #[test]
    fn an_exclusion_takes_in_all_that_its_glob_matches_in_any_case_and_all_below(glob in globs()) {
        let exclusion = Exclusion::new(glob.below_mount());
        for path in PATHS[..258].iter().filter(|path| glob.matches(path)) {
            for path in [path.to_string(), path.as_str().to_uppercase(), format!("{path}/.x/y")] {
                prop_assert!(exclusion.steps_above(&path).is_some(), "{}", path);
            }
        }
    }

    #[test]
    fn a_listing_holds_exactly_what_can_be_read(
        files in vec(select(&PATHS[..258]), 1..40), grants in grants(), asked in vec(globs(), 5),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let mut vault = vault(folder.path(), grants);
        // Where names collide, the first stays. Some become links, and some are only staged.
        for (index, file) in files.iter().enumerate() {
            let on_disk = folder.path().join(file.as_str());
            if index >= files.len() * 3 / 4 {
                let _ = vault.write(file.as_str(), "staged".into());
            } else if !on_disk.ancestors().any(Path::is_symlink) && fs::create_dir_all(on_disk.parent().unwrap()).is_ok() {
                let _ = if index % 7 == 6 { crate::system::disk::link_or_copy(Path::new("."), &on_disk) } else { fs::write(on_disk, "x") };
            }
        }
        let mut readable: Vec<_> = files.iter().filter(|file| vault.read(file.as_str(), 0, 9).is_ok()).collect();
        readable.sort_by_key(|file| file.as_str());
        readable.dedup();
        for glob in asked {
            let listed = vault.find(&glob.to_string()).unwrap().files;
            let expected: Vec<_> = readable.iter().copied().filter(|file| glob.matches(file)).collect();
            prop_assert_eq!(listed.iter().map(|file| &file.path).collect::<Vec<_>>(), expected, "{}", glob);
        }
    }

    #[test]
    fn staged_edits_end_up_as_if_made_one_by_one(edits in vec((0..12u64, 0..4u64, "[a-z]{0,3}"), 0..12)) {
        let folder = tempfile::tempdir().unwrap();
        let (file, mut expected) = (folder.path().join("a"), String::from("start"));
        fs::write(&file, &expected).unwrap();
        let mut vault = vault(folder.path(), Grants { write: vec!["a".to_owned()].into(), ..Grants::default() });
        for (offset, length, text) in edits {
            let fits = offset + length <= expected.len() as u64;
            prop_assert_eq!(vault.splice("a", Some(offset), length, &text).is_ok(), fits);
            if fits {
                expected.replace_range(offset as usize..(offset + length) as usize, &text);
            }
        }
        prop_assert_eq!(fs::read_to_string(&file).unwrap(), "start");
        prop_assert!(commit(&vault.into_writes(), &folder.path().join("lists"), || Ok(true)).unwrap());
        prop_assert_eq!(fs::read_to_string(&file).unwrap(), expected);
    }
}
