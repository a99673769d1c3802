//! How long an editor waits for `scene lsp` on a scene of 10,000 lines: `cargo bench --bench lsp`.
#![allow(clippy::disallowed_methods, dead_code)]

#[path = "../tests/e2e/lsp_client.rs"]
mod lsp_client;
#[path = "../tests/e2e/support.rs"]
mod support;

use std::time::Instant;

use lsp_client::Editor;
use serde_json::json;

const LINES: u32 = 10_000;
const ROUNDS: usize = 41;
const FILE: &str = "long.scene";

/// Ten lines of the usual statements, over and over with new names. The first `typos` of them
/// misspell a kind.
fn scene(typos: u32) -> String {
    let part = |n: u32| {
        let placed = if n < typos { "Gaurd" } else { "Guard" };
        format!(
            "# Room {n}
kind Guard{n} {{ reaches sight 6 and cone 90; solid }}
zone room{n} = {n},0..{n},99 except wall
scenario \"room {n} is watched\" {{
  let $door = {n} % 7 + 1
  place {placed}{n} at {n},$door facing south
  for $i in 1..3 {{ place Torch at ({n}, $i * 20) }}
  expect room{n} and covered by Torch is not dark
  expect count covered by Guard{n} >= 1
}}
"
        )
    };
    (0..LINES / 10).map(part).collect::<String>().replacen(
        "# Room 0",
        "use torches; grid 1000x100",
        1,
    )
}

fn measure(what: &str, mut once: impl FnMut()) {
    let mut times: Vec<_> = (0..ROUNDS)
        .map(|_| {
            let start = Instant::now();
            once();
            start.elapsed()
        })
        .collect();
    times.sort();
    println!(
        "{what:32} median {:6.1?}   slowest {:6.1?}",
        times[ROUNDS / 2],
        times[ROUNDS - 1]
    );
}

fn main() {
    let mut editor = Editor::new();
    editor.open(FILE, "");
    for typos in [100, 1, 0] {
        let text = scene(typos);
        measure(&format!("diagnostics, {typos} misspelt"), || {
            assert_eq!(
                editor.change(FILE, &text).diagnostics(FILE).len(),
                typos as usize
            );
        });
    }
    for method in ["completion", "hover", "definition"] {
        measure(method, || {
            assert!(!editor.ask_at(method, FILE, [LINES - 5, 10]).is_null())
        });
    }
    measure("semantic tokens", || {
        assert!(!editor.ask("semanticTokens/full", FILE, json!({})).is_null())
    });
}
