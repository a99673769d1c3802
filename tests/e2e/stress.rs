//! `scene stress`, with programs in sh and awk.
#![cfg(unix)]

use std::io::Read;
use std::process::Stdio;

use crate::support::{BINARY, Folder, Ran};

const ECHO: &str = "read $n in 1..100; print $n";
const LAMPS: &str = "kind Lamp reaches square 1
    read $n in 1..30, $lamps in 0..($n * $n), $questions in 0..50; grid $n x $n from 1,1
    repeat $lamps { read $r in 1..$n, $c in 1..$n; place Lamp at $r,$c }
    repeat $questions { read $r in 1..$n, $c in 1..$n; ask $r,$c }";

/// Answers `LAMPS`, but lights the row below a lamp only as far as `reach` columns to the right.
fn lamps_program(reach: i32) -> String {
    format!(
        r#"NR == 1 {{ lamps = $2; next }}
        NR <= lamps + 1 {{
          at[$1, $2] = 1
          for (r = -1; r <= 1; r++) for (c = -1; c <= (r == 1 ? {reach} : 1); c++) lit[$1 + r, $2 + c] = 1
          next
        }}
        {{ print (($1, $2) in at) ? "Lamp" : (($1, $2) in lit) ? "covered" : "uncovered" }}"#
    )
}

fn stress(scene: &str, flags: &[&str], program: &[&str]) -> (Ran, Folder) {
    let folder = Folder::new().with("case.scene", scene);
    (
        folder.scene(
            &[
                &["stress", "case.scene", "--save", "saved.in"],
                flags,
                &["--"],
                program,
            ]
            .concat(),
        ),
        folder,
    )
}

fn shell(flags: &[&str], script: &str) -> Ran {
    stress(
        ECHO,
        &[&["--runs", "5"], flags].concat(),
        &["sh", "-c", script],
    )
    .0
}

fn shrunk(scene: &str, flags: &[&str], awk: &str) -> String {
    let (ran, folder) = stress(scene, flags, &["awk", awk]);
    reports(&ran, &["wrong answer"]);
    std::fs::read_to_string(folder.path().join("saved.in")).unwrap()
}

#[track_caller]
fn reports(ran: &Ran, phrases: &[&str]) {
    for phrase in phrases {
        assert!(
            ran.exits(1).stdout.contains(phrase),
            "{phrase:?} is not in:\n{}",
            ran.stdout
        );
    }
}

#[test]
fn a_right_program_passes() {
    let (ran, folder) = stress(LAMPS, &["--runs", "20"], &["awk", &lamps_program(1)]);
    ran.exits(0)
        .shows(&["passed 20 runs\n  $n went from 1 to 30, of at most 30\n"]);
    assert!(!folder.path().join("saved.in").exists());
}

#[test]
fn a_wrong_answer_is_shrunk_shown_and_repeated_by_its_seed() {
    let program = lamps_program(0);
    assert_eq!(shrunk(LAMPS, &[], &program), "2 1 1\n1 1\n2 2\n");
    // With so few runs, none is spent on tiny inputs, which have no seed.
    let (ran, _) = stress(LAMPS, &["--seed", "44", "--runs", "3"], &["awk", &program]);
    reports(
        &ran,
        &[
            "line 1: expected `covered`, found `uncovered`",
            "board:\n     1  2\n  1  L  *\n  2  * [*]\n",
        ],
    );
    let flags = ran
        .stdout
        .lines()
        .find_map(|line| line.strip_prefix("to repeat it: "))
        .unwrap();
    let (again, _) = stress(
        LAMPS,
        &flags.split(' ').collect::<Vec<_>>(),
        &["awk", &program],
    );
    assert_eq!(
        again.stdout.split_once('\n').unwrap().1,
        ran.stdout.split_once('\n').unwrap().1
    );
}

#[test]
fn a_fault_at_one_size_is_found() {
    for scene in [ECHO, "read $n in 1..499; print $n"] {
        assert_eq!(
            shrunk(scene, &["--runs", "100"], "{ print $1 == 100 ? 0 : $1 }"),
            "100\n"
        );
    }
}

#[test]
fn the_failing_one_of_several_maps_is_cut_down_to_what_matters() {
    let scene = "read $tests in 1..20; repeat $tests { read $h in 1..20, $w in 1..20; grid $h x $w; read map; count wall }";
    let program = r##"function flush() { if (NR > 2) print walls; walls = 0 }
        NR > 1 && NF == 2 { flush() } /[#.]/ { walls += gsub(/#+/, "") } END { flush() }"##;
    assert_eq!(shrunk(scene, &["--seed", "5"], program), "1\n1 2\n##\n");
}

#[test]
fn the_board_is_that_of_the_answer_that_differs() {
    let scene =
        "read $n in 1..1; grid 1x1; print 1; grid 1000x1000; wall 500,500; ask 500,500; grid 2x2";
    reports(
        &stress(scene, &[], &["echo", "1"]).0,
        &["found the end of the output", "[#]", "from 0,0 to 999,999"],
    );
}

#[test]
fn each_way_to_fail_is_named() {
    reports(
        &shell(&[], "cat; echo oops >&2; exit 3"),
        &["non-zero exit on run 1", "exit code 3", "oops"],
    );
    shell(&["--any-exit-code"], "cat; exit 3")
        .exits(0)
        .shows(&["passed 5 runs\n"]);
    reports(
        &shell(&["--any-exit-code"], "cat; kill -KILL $$"),
        &["crash on run 1", "SIGKILL"],
    );
    reports(&shell(&[], "yes"), &["runaway output", "lines left out"]);
    reports(
        &shell(&["--timeout", "0.05"], "exec >&- 2>&-; sleep 60"),
        &["time-out", "after 0.05 s"],
    );
}

#[test]
fn outputs_are_compared_in_three_ways() {
    let spaced = r#"read n; printf ' %s\r\n\n' $n"#;
    shell(&[], spaced).exits(0);
    shell(&["--compare", "exact"], "cat").exits(0);
    reports(
        &shell(&["--compare", "exact"], spaced),
        &["expected `1␊`, found ` 1␍␊`"],
    );
    let last = ["--compare", "last-number"];
    shell(&last, r#"read n; printf 'Value 1? \377It is:%s.' $n"#).exits(0);
    reports(
        &shell(&last, "read n; echo -$n"),
        &["expected `1`, found `-1`"],
    );
    reports(&shell(&last, "read n; echo 0.$n"), &["found `0.1`"]);
    reports(&shell(&last, "echo none"), &["found no number"]);
    stress("read $n in 1..2; print \"word\"", &last, &["true"])
        .0
        .is_refused(&["printed no number"]);
}

#[test]
fn a_programs_output_cannot_steer_the_terminal() {
    let ran = shell(&[], r"printf '\033[2J'; printf '\033[2J' >&2");
    reports(&ran, &["␛[2J"]);
    assert!(!ran.stdout.contains('\x1b'));
}

#[test]
fn a_program_need_not_read_a_large_input_or_may_echo_it() {
    let scene = "repeat 10000 { read $x in 1000000000000000000..1000000000000000009; PRINT }";
    stress(&scene.replace("PRINT", ""), &["--runs", "1"], &["true"])
        .0
        .exits(0);
    stress(
        &scene.replace("PRINT", "print $x"),
        &["--runs", "1"],
        &["cat"],
    )
    .0
    .exits(0);
}

/// Starts a stress test whose program has a child, and gives a pipe that ends only when that child
/// has.
fn with_grandchild(flags: &[&str], rest: &str) -> (std::process::Child, std::fs::File, Folder) {
    let folder = Folder::new().with("case.scene", "read $n in 1..1; print $n");
    Ran::of(folder.command("mkfifo").arg("pipe"), b"").exits(0);
    let script = format!("exec 3> pipe; sleep 600 & {rest}");
    let args = [
        &["stress", "case.scene", "--runs", "1"],
        flags,
        &["--", "sh", "-c", &script],
    ]
    .concat();
    let scene = folder
        .command(BINARY)
        .args(args)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    (
        scene,
        std::fs::File::open(folder.path().join("pipe")).unwrap(),
        folder,
    )
}

#[test]
fn no_child_outlives_a_run() {
    for (flags, rest, code) in [
        (["--timeout", "1"], "wait", 1),
        (["--timeout", "60"], "cat", 0),
    ] {
        let (mut scene, mut pipe, _folder) = with_grandchild(&flags, rest);
        pipe.read_to_end(&mut Vec::new()).unwrap();
        assert_eq!(scene.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn no_child_outlives_an_interrupt() {
    for signal in ["INT", "TERM"] {
        let (mut scene, mut pipe, folder) = with_grandchild(&["--timeout", "600"], "wait");
        Ran::of(
            folder
                .command("sh")
                .args(["-c", &format!("kill -{signal} {}", scene.id())]),
            b"",
        )
        .exits(0);
        pipe.read_to_end(&mut Vec::new()).unwrap();
        assert_eq!(scene.wait().unwrap().code(), Some(130));
    }
}

#[test]
fn a_program_that_cannot_be_started_is_an_error() {
    stress(ECHO, &[], &["./missing"])
        .0
        .is_refused(&["cannot start `./missing`", "no such program"]);
    stress(ECHO, &[], &["echo 1"])
        .0
        .is_refused(&["without a shell"]);
    stress(ECHO, &[], &["case.scene"])
        .0
        .is_refused(&["write `./case.scene`"]);
    stress(ECHO, &[], &["./case.scene"])
        .0
        .is_refused(&["compile it first"]);
    stress(ECHO, &["--timeout", "nan"], &["cat"])
        .0
        .is_refused(&["number of seconds"]);
}

#[test]
fn neither_the_scene_nor_the_program_is_saved_over() {
    let folder = Folder::new()
        .with("case.txt", ECHO)
        .with("answer.sh", "echo 0");
    for file in ["./case.txt", "answer.sh", "other.scene"] {
        folder
            .scene(&[
                "stress",
                "case.txt",
                "--save",
                file,
                "--",
                "sh",
                "answer.sh",
            ])
            .is_refused(&["would overwrite"]);
    }
    assert_eq!(
        std::fs::read_to_string(folder.path().join("case.txt")).unwrap(),
        ECHO
    );
}

#[test]
fn the_last_number_alone_is_not_taken_for_every_answer() {
    let flags = ["--compare", "last-number", "--runs", "3"];
    stress("read $n in 1..5; print $n; print 7", &flags, &["echo", "7"])
        .0
        .exits(0)
        .says(&["only the last"]);
    stress("read $n in 1..5", &flags, &["echo", "7"])
        .0
        .is_refused(&["printed no number"]);
}

#[test]
fn causes_that_are_hard_to_see_are_named() {
    use std::os::unix::fs::PermissionsExt;

    reports(
        &shell(&[], r"printf '\357\273\277'; cat"),
        &["after a byte order mark"],
    );
    assert!(
        !shell(&[], "exit 1")
            .exits(1)
            .stdout
            .contains("--any-exit-code")
    );
    let folder = Folder::new().with("case.scene", ECHO);
    let script = folder.write("answer.sh", "#!/bin/sh\r\ncat\r\n");
    std::fs::set_permissions(script, std::fs::Permissions::from_mode(0o755)).unwrap();
    folder
        .scene(&["stress", "case.scene", "--", "./answer.sh"])
        .is_refused(&["`#!` line", "carriage return"]);
}
