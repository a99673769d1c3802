//! Times `scene run` beside a plain program for each workload: `cargo bench --bench engine [--
//! NAME...]`.
//!
//! Both are whole processes that read the same input, and their answers must agree. The baselines
//! are this same binary, started again with `--baseline NAME`.
#![allow(clippy::disallowed_methods)]

mod baselines;
mod workloads;

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use workloads::WORKLOADS;

const RUNS: usize = 7;

/// Its output, and how many milliseconds it took.
fn timed(command: &mut Command, input: &Path) -> (Vec<u8>, f64) {
    let start = Instant::now();
    let output = command.stdin(File::open(input).unwrap()).output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    (output.stdout, start.elapsed().as_secs_f64() * 1e3)
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() {
    let args: Vec<String> = std::env::args()
        .skip(1)
        .filter(|arg| arg != "--bench")
        .collect();
    if let [flag, name] = &args[..]
        && flag == "--baseline"
    {
        let workload = WORKLOADS
            .iter()
            .find(|workload| workload.name == name)
            .unwrap();
        return print!("{}", (workload.baseline)(&mut baselines::Input::read()));
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("engine");
    std::fs::create_dir_all(&folder).unwrap();
    println!(
        "{:12} {:>10} {:>12} {:>7}",
        "workload", "scene", "baseline", "ratio"
    );
    for workload in WORKLOADS
        .iter()
        .filter(|workload| args.is_empty() || args.iter().any(|name| name == workload.name))
    {
        let (scene, input) = (
            folder.join(workload.name).with_extension("scene"),
            folder.join(workload.name).with_extension("in"),
        );
        let (scene_text, input_text) = (workload.make)(&mut fastrand::Rng::with_seed(1));
        std::fs::write(&scene, scene_text).unwrap();
        std::fs::write(&input, input_text).unwrap();
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..RUNS {
            let (answer, time) = timed(
                Command::new(env!("CARGO_BIN_EXE_scene"))
                    .arg("run")
                    .arg(&scene),
                &input,
            );
            let (expected, their_time) = timed(
                Command::new(std::env::current_exe().unwrap()).args(["--baseline", workload.name]),
                &input,
            );
            assert!(answer == expected, "{}: the answers differ", workload.name);
            ours.push(time);
            theirs.push(their_time);
        }
        let (ours, theirs) = (median(ours), median(theirs));
        println!(
            "{:12} {ours:7.1} ms {theirs:9.1} ms {:7.2}",
            workload.name,
            ours / theirs
        );
    }
}
