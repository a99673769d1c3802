//! `read`.

use crate::support::{Folder, run_with_input};

#[test]
fn values_are_parted_by_any_white_space() {
    for input in [
        "1 -2\n3",
        "\u{FEFF}1\r\n-2\r\n\r\n3\r\n",
        "\t+1\u{3000}-2 ３",
    ] {
        run_with_input(
            "read \"unseen\" $a, $b; read $c in $a..3; print \"$a $b $c\"",
            input,
        )
        .prints("1 -2 3\n");
    }
}

#[test]
fn kinds_and_maps_are_read() {
    let scene = "use lawn; read $n, $plant as kind; grid $n x 3; read map; place $plant at 0,0; print $plant; show; read $last";
    run_with_input(scene, "2 PEASHOOTER\n\n. . #\r\nS..\n7").prints("Peashooter\nP*#\nS..\n");
    run_with_input("legend \" \" wall; grid 2x3; read map; show", " .\n. .\n").prints("#.#\n.#.\n");
}

#[test]
fn an_error_points_at_the_read_and_into_the_input() {
    let refuses = |scene, input, phrases: &[&str]| {
        run_with_input(scene, input).is_refused(phrases);
    };
    refuses(
        "read $a\nread $b in 1..5",
        "1\n 9\n",
        &["case.scene:2:6", "<stdin>:2:2", "from 1 to 5"],
    );
    refuses(
        "read $a, $b",
        "1 x2",
        &["case.scene:1:10", "<stdin>:1:3", "`x2`"],
    );
    refuses("read $a, $b", "1\n", &["ends too early", "<stdin>:1:2"]);
    refuses("read $a", "", &["is empty", "--input"]);
    refuses("read $a", "1\n2", &["left over", "<stdin>:2:1"]);
    refuses("read $a", "9223372036854775808 ", &["overflow"]);
    refuses(
        "use lawn; read $k as kind",
        "Sunflour",
        &["did you mean `Sunflower`?"],
    );
    refuses(
        "use torches; use minecraft; read $k as kind",
        "Torch",
        &["torches and minecraft both declare it"],
    );
    refuses(
        "grid 2x2; read map",
        "..\n.?\n",
        &["case.scene:1:11", "<stdin>:2:2"],
    );
    refuses(
        "grid 2x2; read map",
        "..\n.\n",
        &["needs 2 cells", "<stdin>:2:1"],
    );
    refuses(
        "grid 2x2\nrepeat 2 {\nread $r\nask $r,0 }",
        "1\n5\n",
        &["case.scene:4:5", "<stdin>:2:1"],
    );
}

#[test]
fn input_stays_read_after_a_scenario() {
    run_with_input(
        "let $a = 0; scenario \"s\" { read $a }; read $b; print \"$a $b\"",
        "1 2",
    )
    .prints("0 2\n");
}

#[test]
fn input_comes_from_a_file() {
    let folder = Folder::new().with("in.txt", "4 x");
    folder
        .scene_with_input(&["run", "-", "--input", "in.txt"], "read $a, $b")
        .is_refused(&["in.txt:1:3"]);
    folder
        .scene_with_input(&["run", "-"], "read $a")
        .is_refused(&["--input FILE"]);
    folder
        .scene(&["run", "-e", "print 1", "--input", "gone"])
        .is_refused(&["gone", "no such file"]);
}

#[test]
fn numbers_of_every_length_are_read_exactly() {
    let mut random = fastrand::Rng::with_seed(1);
    let numbers: String = (0..2000)
        .map(|_| format!("{}\n", random.i64(..) >> random.u32(..64)))
        .collect();
    let numbers = format!("{numbers}99999999\n999999999\n0\n");
    run_with_input("repeat 2003 { read $n; print $n }", &numbers).prints(&numbers);
    for input in ["12:34567 1", "1234/678 1", "123é45678 1"] {
        run_with_input("read $a, $b", input).is_refused(&["not a whole number"]);
    }
}
