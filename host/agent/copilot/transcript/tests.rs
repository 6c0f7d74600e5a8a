use super::*;
use crate::transcript::testing::{ALL_KINDS, Reading, assert_steps_agree, samples, seeded};
use proptest::prelude::*;
use serde_json::json;

const SAMPLES: &[&str] = &[
    "headless",
    "patch",
    "subagent-resumed-error",
    "tui-compacted-interrupted",
    "tui-forked",
];

fn sample(name: &str) -> PathBuf {
    samples("copilot").join(format!("{name}.jsonl"))
}

#[test]
fn tokens_are_added_up_and_a_compaction_leaves_its_estimate() {
    let text = fs::read_to_string(sample("tui-compacted-interrupted")).unwrap();
    let text = text.replace(r#""cacheReadTokens":0"#, r#""cacheReadTokens":4"#);
    let tokens = |text: &str| {
        Reading::of(
            &Transcript::in_memory(text.into(), &records::FORMAT),
            &ALL_KINDS,
        )
        .tokens()
    };
    assert_eq!(tokens(&text), json!([[30, 25, 20, 0], 10, 128_000]));
    let compacted = &text[..text.rfind("session.usage_record").unwrap()];
    assert_eq!(tokens(compacted), json!([[24, 20, 16, 0], 12_459, 128_000]));
}

#[test]
fn every_line_is_understood_and_no_entry_holds_a_hooks_context() {
    for name in SAMPLES {
        let reading = Reading::of(&at(sample(name)), &[]);
        let all = reading.short().join("\n");
        assert!(
            all.contains("assistant: ") && !all.contains("CTX_"),
            "{all}"
        );
        assert_eq!(reading.info.get("unreadable"), None);
    }
}

#[test]
fn the_title_is_read_however_it_is_quoted() {
    let folder = tempfile::tempdir().unwrap();
    for (yaml, expected) in [
        ("name: My title\r\n", Some("My title")),
        ("id: 1\nname: 'It''s: so'\n", Some("It's: so")),
        ("name: \"a\\tb\"\n", Some("a\tb")),
        ("name: |-\n  A long\n  prompt\n", None),
        ("client_name: github/cli\n", None),
    ] {
        fs::write(folder.path().join("workspace.yaml"), yaml).unwrap();
        assert_eq!(title(&folder.path().join(FILE)).as_deref(), expected);
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn reading_in_steps_agrees_with_reading_once(
        name in prop::sample::select(SAMPLES),
        cuts in prop::collection::vec(any::<prop::sample::Index>(), 1..8),
    ) {
        let (folder, whole) = (tempfile::tempdir().unwrap(), fs::read(sample(name)).unwrap());
        assert_steps_agree(at, &folder.path().join(FILE), &whole, &cuts, &[]);
    }
}
