//! `--watch`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::support::{BINARY, Folder};

/// Only keeps a broken watcher from hanging the tests.
const GIVE_UP: Duration = Duration::from_secs(120);

pub struct Watcher {
    child: Child,
    lines: Receiver<String>,
}

impl Watcher {
    pub fn start(folder: &Folder, args: &[&str], input: &str) -> Self {
        let ((reader, writer), (sender, lines)) = (std::io::pipe().unwrap(), channel());
        let mut command = folder.command(BINARY);
        command
            .args(args)
            .arg("--watch")
            .stdin(Stdio::piped())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer);
        let mut child = command.spawn().unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        std::thread::spawn(move || {
            BufReader::new(reader)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    /// Waits for the end of a run that says this.
    #[track_caller]
    pub fn sees(&self, phrase: &str) {
        let mut seen = String::new();
        while let Ok(line) = self.lines.recv_timeout(GIVE_UP) {
            seen.extend([&line, "\n"]);
            if line.contains("until Ctrl-C") && seen.contains(phrase) {
                return;
            }
        }
        panic!("{phrase:?} is not in:\n{seen}");
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[test]
fn run_follows_every_file_that_it_reads() {
    let scene =
        "use \"lib/size.scene\"; map from \"room.txt\"; read $n; print $size + $n; count wall";
    let folder = Folder::new()
        .with("a.scene", scene)
        .with("room.txt", "#.")
        .with("in.txt", "1");
    let watcher = Watcher::start(&folder, &["run", "a.scene", "--input", "in.txt"], "");
    watcher.sees("no such file");
    folder.write("lib/size.scene", "let $size = 100");
    watcher.sees("101\n1\n");
    folder.write("room.txt", "###");
    watcher.sees("101\n3\n");
    folder.write("in.txt", "20");
    watcher.sees("120\n3\n");
    for text in ["renamed once", "and then renamed again"] {
        std::fs::rename(
            folder.write("a.scene~", format!("print \"{text}\"")),
            folder.path().join("a.scene"),
        )
        .unwrap();
        watcher.sees(text);
    }
}

#[test]
fn piped_input_goes_to_every_run() {
    let folder = Folder::new().with("a.scene", "read $n; print $n");
    let watcher = Watcher::start(&folder, &["run", "a.scene"], "21");
    watcher.sees("21\n");
    folder.write("a.scene", "read $n; print 2 * $n");
    watcher.sees("42\n");
}

#[test]
fn check_notices_new_scenes_and_samples() {
    let folder = Folder::new();
    let watcher = Watcher::start(&folder, &["check", "--junit", "report.xml"], "");
    watcher.sees("no `.scene` file");
    folder.write("deep/echo.scene", "read $n; print $n");
    watcher.sees("has no samples");
    folder.write("deep/echo/1.in", "5");
    folder.write("deep/echo/1.out", "55");
    watcher.sees("0 passed, 1 failed");
    folder.write("deep/echo/1.out", "5");
    watcher.sees("1 passed, 0 failed");
}

#[test]
fn a_scene_without_files_cannot_be_watched() {
    Folder::new()
        .scene(&["run", "--watch", "-e", "print 1"])
        .is_refused(&["nothing to watch"]);
}

#[test]
fn a_new_file_gets_its_turn() {
    let folder = Folder::new().with(
        "a.scene",
        "kind A; grid 1x1; import each \"**/*.csv\"; expect no A",
    );
    let watcher = Watcher::start(&folder, &["check"], "");
    watcher.sees("no file matches");
    folder.write("plans/new.csv", "kind,row,column\nA,0,0");
    watcher.sees("plans/new.csv: top level");
}
