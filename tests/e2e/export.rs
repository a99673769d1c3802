//! `scene export`, and the sheets that it writes.

use std::fs::read_to_string;

use crate::support::{Folder, Ran};

const KINDS: &str =
    "kind Gun reaches ray ahead\nkind Shed size 2 by 3\nkind Łampa reaches cone 20\n";

fn export(folder: &Folder, scene: &str, arguments: &[&str]) -> Ran {
    folder.write("case.scene", format!("{KINDS}{scene}"));
    folder.scene(&[&["export", "case.scene", "-o"], arguments].concat())
}

#[test]
fn a_sheet_holds_the_added_pieces_in_the_boards_own_numbering() {
    let folder = Folder::new().with("old.csv", "kind,x,y\nGun,1,1\n");
    let scene = "grid 5x4 from 1,1 as x,y; import \"old.csv\"; place Gun at 5,4 facing north; cover 2,2..3,2 with Gun on 4,2 any facing";
    assert_eq!(
        export(&folder, scene, &["new.csv"])
            .exits(0)
            .says(&[
                "wrote 3 pieces to new.csv",
                "is proven optimal",
                "import \"new.csv\""
            ])
            .stdout,
        ""
    );
    assert_eq!(
        read_to_string(folder.path().join("new.csv")).unwrap(),
        "kind,x,y,facing\nGun,1,1,east\nGun,4,2,west\nGun,5,4,north\n"
    );
}

#[test]
fn every_sheet_reads_back_as_the_same_board() {
    for (board, cells) in [
        ("grid 9x9 from -3,2", ["-1,4", "3,3", "0,9"]),
        ("grid 9x9 as x,y", ["1,4", "3,3", "0,8"]),
        ("grid 3x9x9", ["2,1,4", "1,3,3", "0,0,8"]),
        ("grid 9x3x9 as x,y,z", ["1,2,4", "3,1,3", "0,0,8"]),
    ] {
        let [shed, gun, lamp] = cells;
        let placing = format!(
            "place Shed at {shed} facing south; place Gun at {gun} facing northeast; place Łampa at {lamp} facing 200 degrees"
        );
        for name in ["out.csv", "OUT.TSV"] {
            let folder = Folder::new();
            export(&folder, &format!("{board}; {placing}"), &[name]).exits(0);
            let shown = |middle: &str| {
                folder
                    .scene(&["run", "-e", &format!("{KINDS}{board}; {middle}; show")])
                    .exits(0)
                    .stdout
                    .clone()
            };
            assert_eq!(
                shown(&format!("import \"{name}\"")),
                shown(&placing),
                "{board}"
            );
        }
    }
}

#[test]
fn with_no_added_pieces_the_sheet_is_still_valid() {
    let folder = Folder::new();
    export(&folder, "grid 2x2", &["none.csv"])
        .exits(0)
        .says(&["0 pieces"]);
    folder
        .scene(&["run", "-e", "grid 2x2; import \"none.csv\"; count occupied"])
        .exits(0)
        .shows(&["0\n"]);
}

#[test]
fn nothing_is_written_after_an_error_or_a_failure() {
    let folder = Folder::new().with("kept.csv", "kind,row,column\n");
    export(
        &folder,
        "grid 2x2; place Gun at 0,0; expect no Gun",
        &["kept.csv"],
    )
    .exits(1)
    .says(&["kept.csv was not written"]);
    export(&folder, "grid 2x2; place Gun at 5,5", &["kept.csv"]).exits(2);
    export(&folder, "", &["kept.csv"])
        .exits(2)
        .says(&["no board to export"]);
    export(
        &folder,
        "grid 2x2; import \"kept.csv\"; place Gun at 0,0",
        &["kept.csv"],
    )
    .exits(2)
    .says(&["overwrite"]);
    export(&folder, "grid 2x2", &["kept.doc"]).is_refused(&["`.csv`"]);
    assert_eq!(
        read_to_string(folder.path().join("kept.csv")).unwrap(),
        "kind,row,column\n"
    );
}

#[test]
fn a_scenario_is_picked_as_for_a_picture() {
    let (folder, scene) = (
        Folder::new(),
        "grid 2x2; scenario \"One\" { place Gun at 1,0 }\nscenario \"Bad\" { expect no open }",
    );
    export(&folder, scene, &["one.tsv", "--scenario", "one"]).exits(0);
    assert_eq!(
        read_to_string(folder.path().join("one.tsv")).unwrap(),
        "kind\trow\tcolumn\tfacing\nGun\t1\t0\teast\n"
    );
    export(&folder, scene, &["one.tsv", "--scenario", "Ome"])
        .exits(2)
        .says(&["did you mean \"One\""]);
}

#[test]
fn a_change_that_a_sheet_cannot_hold_is_an_error() {
    let folder = Folder::new().with("a.schem", crate::import::house());
    let glow = "kind Glow { reaches light 3; solid }; grid 2x3; wall row 1";
    let house = "use minecraft; import \"a.schem\"";
    for (scene, change) in [
        (
            "grid 5x5; place Gun at 2,2 reaching square 1".into(),
            "the Gun at 2,2 has a `reaching`",
        ),
        (
            format!("{glow}; cover all with Glow replacing row 1"),
            "the wall at 1,1 was opened",
        ),
        (
            format!("{house}; open 0,0,0"),
            "the wall at 0,0,0 was opened",
        ),
        (
            format!("{house}; remove Lantern"),
            "the Lantern at 1,1,1 was removed",
        ),
    ] {
        export(&folder, &scene, &["out.csv"]).is_refused(&[change]);
        assert!(!folder.path().join("out.csv").exists());
    }
    let drawn = "grid 3x3; wall all; open row 1; place Gun at 1,0 reaching ray ahead";
    export(&folder, drawn, &["out.csv"]).exits(0);
}

#[test]
fn a_file_that_only_a_skipped_scenario_names_is_not_overwritten() {
    let folder = Folder::new().with("old.csv", "kind,x,y\n");
    let scene = "grid 2x2; place Gun at 0,0; scenario \"other\" { import \"old.csv\" }";
    export(&folder, scene, &["old.csv"]).is_refused(&["would overwrite old.csv"]);
    assert_eq!(
        read_to_string(folder.path().join("old.csv")).unwrap(),
        "kind,x,y\n"
    );
}

#[test]
fn an_export_says_when_its_layout_is_not_proven() {
    let scene = "kind Lamp reaches disc 3; grid 45x45; cover all with Lamp within 1 seconds";
    export(&Folder::new(), scene, &["out.csv"])
        .exits(0)
        .says(&["not proven optimal"]);
}

#[cfg(unix)]
#[test]
fn an_interrupted_export_leaves_the_old_file() {
    let scene = "kind Lamp reaches disc 3; grid 45x45; cover all with Lamp within 600 seconds";
    let folder = Folder::new().with("out.csv", "old");
    // A Ctrl-C that comes before the search ends the program, so it is sent later and later.
    for delay in (0..8).map(|doublings| std::time::Duration::from_millis(250 << doublings)) {
        let mut command = folder.command(crate::support::BINARY);
        command.args(["export", "-e", scene, "-o", "out.csv"]);
        let child = command
            .stderr(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        std::thread::sleep(delay);
        let id = child.id().to_string();
        Ran::of(folder.command("sh").args(["-c", "kill -INT $0", &id]), b"").exits(0);
        let ended = child.wait_with_output().unwrap();
        assert_eq!(
            read_to_string(folder.path().join("out.csv")).unwrap(),
            "old"
        );
        if ended.status.code() == Some(2) {
            let said = String::from_utf8_lossy(&ended.stderr);
            assert!(said.contains("out.csv is left as it was"), "{said}");
            return;
        }
    }
    panic!("no search was interrupted");
}
