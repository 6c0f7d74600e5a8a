//! Gemini CLI, after a plain `vaulthook init`.

use super::scenarios::Client;

const CLIENT: Client = Client {
    id: "gemini",
    program: ".bin/gemini",
};

#[test]
#[ignore = "needs the real client"]
fn context_checks_export_mcp_skills_doctor_and_backfill_work() {
    CLIENT.has_the_whole_product();
}

#[test]
#[ignore = "needs the real client"]
fn the_context_is_back_after_a_compaction() {
    CLIENT.keeps_its_context_after_a_compaction("/compress", 2, "/quit");
}

#[test]
#[ignore = "needs the real client"]
fn a_missing_program_blocks_nothing() {
    CLIENT.works_on_when_vaulthook_is_gone();
}
