//! No output, edit or signal makes the program lose a file.
#![cfg(unix)]

use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

use crate::support::{BINARY, Folder, Ran};

const PASSES: &str = "grid 2x2\nexpect count all = 4\n";
const ECHO: &str = "read $n in 1..9; print $n";

fn text(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn names(folder: &Folder, within: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path().join(within)).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

fn shell(folder: &Folder, script: &str) -> Ran {
    Ran::of(folder.command("sh").args(["-c", script, BINARY]), b"")
}

#[test]
fn an_edit_that_is_saved_during_a_blessing_stays() {
    let folder = Folder::new().with(
        "a.scene",
        "grid 1x1\nmap from \"pipe\"\nexpect count all = 2\n",
    );
    shell(&folder, "mkfifo pipe").exits(0);
    let mut command = folder.command(BINARY);
    let scene = command
        .args(["check", "--bless"])
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The pipe opens once the scene has been read and is running. The blessed text then runs with a
    // plain file.
    let mut pipe = fs::File::create(folder.path().join("pipe")).unwrap();
    folder.write("a.scene", "# my edit\n");
    fs::rename(folder.write("plain", "."), folder.path().join("pipe")).unwrap();
    pipe.write_all(b".").unwrap();
    drop(pipe);
    let output = scene.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("a.scene has changed since it was read")
    );
    assert_eq!(text(&folder, "a.scene"), "# my edit\n");
    assert_eq!(names(&folder, "."), ["a.scene", "pipe"]);
}

#[test]
fn no_output_replaces_what_the_run_read() {
    let files = [
        ("j.scene", ECHO),
        ("j/1.in", "1\n"),
        ("j/1.out", "1\n"),
        (
            "s.scene",
            "grid 2x2; kind A; import \"s.csv\"; expect count A = 1",
        ),
        ("s.csv", "kind,row,column\nA,0,0\n"),
        (
            "m.scene",
            "grid 1x1; map from \"m/1.out\"; read $n in 1..9; print $n",
        ),
        ("m/1.out", "."),
        ("input.svg", "3"),
    ];
    let folder = files
        .iter()
        .fold(Folder::new(), |folder, (name, contents)| {
            folder.with(name, contents)
        });
    symlink("s.scene", folder.path().join("link.svg")).unwrap();
    for command in [
        "check --junit j/1.in j.scene",
        "check --junit j/1.out j.scene --filter nothing",
        "check --junit ./j/../s.csv s.scene",
        "stress m.scene --save m/1.out -- false",
        "gen m.scene --out m --count 1 --force",
        "draw s.scene -o link.svg",
        "draw m.scene --input input.svg -o input.svg",
    ] {
        folder
            .scene(&command.split(' ').collect::<Vec<_>>())
            .is_refused(&["would overwrite"]);
    }
    files
        .iter()
        .for_each(|(name, contents)| assert_eq!(text(&folder, name), *contents));
    assert_eq!(names(&folder, "m"), ["1.out"]);
}

#[test]
fn a_link_to_a_file_not_yet_made_is_followed() {
    let folder = Folder::new().with("a.scene", PASSES).with("out/other", "");
    symlink("real.svg", folder.path().join("out/link.svg")).unwrap();
    folder
        .scene(&["draw", "a.scene", "-o", "out/link.svg"])
        .exits(0);
    assert!(folder.path().join("out/link.svg").is_symlink());
    assert!(text(&folder, "out/real.svg").contains("<svg"));
    assert_eq!(
        folder
            .path()
            .join("out/real.svg")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o111,
        0
    );
}

#[test]
fn a_report_to_an_open_stream_is_added_to_it() {
    for redirection in [
        "/dev/stdout >> log.txt",
        "/dev/stderr 2>> log.txt",
        "/dev/fd/3 3>> log.txt",
    ] {
        let folder = Folder::new()
            .with("a.scene", PASSES)
            .with("log.txt", "earlier\n");
        shell(&folder, &format!("\"$0\" check --junit {redirection}")).exits(0);
        let log = text(&folder, "log.txt");
        assert!(
            log.starts_with("earlier\n") && log.contains("</testsuites>"),
            "{log}"
        );
    }
}

#[test]
fn a_new_input_is_never_left_beside_an_old_answer() {
    let folder = Folder::new().with("j.scene", ECHO).with("j/1.in", "old");
    fs::set_permissions(
        folder.write("j/1.out", "old"),
        fs::Permissions::from_mode(0o444),
    )
    .unwrap();
    folder
        .scene(&["gen", "j.scene", "--out", "j", "--force"])
        .is_refused(&["cannot write j/1.out"]);
    assert_eq!(text(&folder, "j/1.in"), "old");
    assert_eq!(names(&folder, "j"), ["1.in", "1.out"]);
}

#[test]
fn an_interrupted_run_leaves_only_whole_pairs() {
    for signal in ["INT", "TERM"].repeat(4) {
        let folder = Folder::new().with("j.scene", ECHO);
        let mut command = folder.command(BINARY);
        let mut scene = command
            .args([
                "gen", "j.scene", "--out", "j", "--count", "100000", "--force",
            ])
            .spawn()
            .unwrap();
        while !folder.path().join("j/2.out").exists() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        shell(&folder, &format!("kill -{signal} {}", scene.id())).exits(0);
        assert_eq!(scene.wait().unwrap().code(), None);
        let names = names(&folder, "j");
        assert!(
            names.len().is_multiple_of(2) && names.iter().all(|name| !name.starts_with('.')),
            "{names:?}"
        );
    }
}

#[test]
fn a_stress_test_under_nohup_outlives_a_hang_up() {
    let folder = Folder::new()
        .with("j.scene", ECHO)
        .with("answer.sh", "kill -HUP $PPID; sleep 0.1; cat");
    shell(
        &folder,
        "nohup \"$0\" stress j.scene --runs 2 -- sh answer.sh",
    )
    .exits(0)
    .shows(&["passed 2 runs"]);
}
