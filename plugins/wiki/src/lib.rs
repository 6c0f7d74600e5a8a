use vaulthook_sdk::{Event, Result};

vaulthook_sdk::plugin!(include_str!("../manifest.json"), handle);

fn handle(_: Event) -> Result {
    Err("not written yet".into())
}
