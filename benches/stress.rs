//! How much of the time of `scene stress` goes to starting the program, and how long large inputs
//! take to make.
//!
//! `cargo bench --bench stress`. It needs a `true` program on the PATH.
#![allow(clippy::disallowed_methods)]

use std::process::{Command, Stdio};
use std::time::Instant;

const RUNS: u32 = 2000;
const ROUNDS: usize = 5;
/// The seed that gives the largest sizes.
const LARGEST: &str = "5";

fn seconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn time_scene(command: &str, scene: &str, args: &[&str]) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bench.scene");
    std::fs::write(&path, scene).unwrap();
    let mut scene = Command::new(env!("CARGO_BIN_EXE_scene"));
    seconds(|| {
        assert!(
            scene
                .arg(command)
                .arg(path)
                .args(args)
                .stdout(Stdio::null())
                .status()
                .unwrap()
                .success()
        )
    })
}

fn time_starts() -> f64 {
    seconds(|| {
        (0..RUNS).for_each(|_| {
            assert!(
                Command::new("true")
                    .stdin(Stdio::piped())
                    .output()
                    .unwrap()
                    .status
                    .success()
            )
        })
    })
}

fn main() {
    // The scenes do all their work but print no word, so that `true` is a right program for them.
    let torches = include_str!("../scenarios/torches-judge.scene")
        .replace("count dark", "let $dark = count dark");
    let silence = "use lawn; say occupied \"\"; say covered \"\"; say uncovered \"\"\n";
    let lawn = format!("{silence}{}", include_str!("../scenarios/lawn-judge.scene"));
    for (name, scene) in [("torches", torches), ("lawn", lawn)] {
        let round = |_| {
            (
                time_starts(),
                time_scene(
                    "stress",
                    &scene,
                    &["--runs", &RUNS.to_string(), "--", "true"],
                ),
            )
        };
        let (starts, stress) = (0..ROUNDS).map(round).unzip();
        let (starts, stress) = (median(starts), median(stress));
        let share = 100.0 * starts / stress;
        println!(
            "{name}: {RUNS} runs take {stress:.2} s, and {RUNS} bare starts {starts:.2} s: {share:.0}%"
        );
    }
    for (side, pieces) in [
        (1_000_000_000, 100_000),
        (316, 316 * 316),
        (1000, 1000 * 1000),
    ] {
        let scene = format!(
            "kind Rook; read $n in 1..{side}, $k in 0..{pieces}; grid $n x $n from 1,1
             repeat $k {{ read $r in 1..$n, $c in 1..$n; place Rook at $r,$c }}"
        );
        let time = median(
            (0..ROUNDS)
                .map(|_| time_scene("gen", &scene, &["--seed", LARGEST]))
                .collect(),
        );
        println!("gen, {pieces} pieces on different cells of {side} x {side}: {time:.2} s");
    }
}
