//! Times `scene check` on 1,000 small files against `scene run` on the same scenarios in one file:
//! `cargo bench --bench check`.
#![allow(clippy::disallowed_methods)]

use std::path::Path;
use std::process::Command;
use std::time::Instant;

const FILES: usize = 1000;
const RUNS: usize = 21;

fn lawn(number: usize) -> String {
    let (row, column) = (number % 5, number % 7);
    format!(
        "lawn 5x10
place Peashooter at {row},{column}
place Sunflower at {row},9
expect {row},8 is covered
expect count covered = {}",
        9 - column
    )
}

fn room(number: usize) -> String {
    format!(
        "kind Guard reaches sight 9 and cone 90
grid 12x20
wall column 10
place Guard at {},{}
expect column 11..19 is uncovered",
        number % 12,
        number % 9
    )
}

fn milliseconds(folder: &Path, args: &[&str]) -> f64 {
    let began = Instant::now();
    let output = Command::new(env!("CARGO_BIN_EXE_scene"))
        .current_dir(folder)
        .args(args)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    began.elapsed().as_secs_f64() * 1000.0
}

/// `header` stands once in the one file, and in each of the many.
fn measure(name: &str, header: &str, body: fn(usize) -> String) {
    let folder = tempfile::tempdir().unwrap();
    let scenarios: Vec<_> = (0..FILES)
        .map(|number| format!("scenario \"{number}\" {{\n{}\n}}\n", body(number)))
        .collect();
    std::fs::write(
        folder.path().join("one.scene"),
        header.to_owned() + &scenarios.concat(),
    )
    .unwrap();
    std::fs::create_dir(folder.path().join("many")).unwrap();
    for (number, scenario) in scenarios.iter().enumerate() {
        std::fs::write(
            folder.path().join(format!("many/{number}.scene")),
            [header, scenario].concat(),
        )
        .unwrap();
    }
    // The commands take turns, so that other work on the machine slows them alike.
    let commands: [&[&str]; 3] = [
        &["run", "one.scene"],
        &["check", "many"],
        &["check", "many", "--jobs", "1"],
    ];
    let rounds: Vec<_> = (0..RUNS)
        .map(|_| commands.map(|args| milliseconds(folder.path(), args)))
        .collect();
    let [run, check, alone] = [0, 1, 2].map(|command| {
        let mut times: Vec<f64> = rounds.iter().map(|round| round[command]).collect();
        times.sort_by(f64::total_cmp);
        times[RUNS / 2]
    });
    let (ratio, ratio_alone) = (check / run, alone / run);
    println!(
        "{name}: run {run:.1} ms; check {check:.1} ms ({ratio:.2} x); with one job {alone:.1} ms ({ratio_alone:.2} x)"
    );
}

fn main() {
    measure("lawn", "", lawn);
    measure("lawn, shared pack", "use lawn\n", lawn);
    measure("room", "", room);
}
