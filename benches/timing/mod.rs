//! Times `scene check`, for the benchmarks that check a folder of levels.

use std::path::Path;
use std::process::{Command, Output};
use std::time::Instant;

/// The median wall time of `scene check` in `folder`. The output of each run must be right.
pub fn check_seconds(
    folder: impl AsRef<Path>,
    flags: &[&str],
    runs: usize,
    is_right: impl Fn(&Output) -> bool,
) -> f64 {
    let seconds = |_| {
        let began = Instant::now();
        let output = Command::new(env!("CARGO_BIN_EXE_scene"))
            .current_dir(&folder)
            .arg("check")
            .args(flags)
            .output()
            .unwrap();
        assert!(
            is_right(&output),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        began.elapsed().as_secs_f64()
    };
    let mut times: Vec<f64> = (0..runs).map(seconds).collect();
    times.sort_by(f64::total_cmp);
    times[runs / 2]
}
