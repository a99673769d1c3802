//! `scene check` and the language server read only inside the project.

use crate::lsp_client::Editor;
use crate::support::{BINARY, Folder, Ran};

const SECRET: &str = "hunter2";
const PASSES: &str = "grid 2x2; expect count all = 4\n";

/// A work tree in `game`, and a file beside it that no scene may show.
fn game(scene: &str) -> Folder {
    Folder::new()
        .with("game/.git/HEAD", "")
        .with("game/a.scene", scene)
        .with("outside/secret.txt", SECRET)
}

fn check_in(folder: &Folder, place: &str, args: &[&str]) -> Ran {
    let mut command = folder.command(BINARY);
    command.current_dir(folder.path().join(place));
    Ran::of(command.arg("check").args(args), b"")
}

#[track_caller]
fn assert_refused(ran: &Ran) {
    ran.is_refused(&["--allow-read"]);
    assert!(!format!("{ran:?}").contains(SECRET), "{ran:?}");
}

#[test]
fn no_statement_reads_outside() {
    for scene in [
        "use \"../outside/secret.txt\"",
        "map from \"../outside/secret.txt\"",
        "map from \"../outside/missing.txt\"",
        "grid 2x2; import \"../outside/secret.csv\"",
        "import each \"../outside/*\"",
    ] {
        assert_refused(&check_in(&game(scene), "game", &[]));
    }
}

#[test]
fn a_tileset_is_not_read_outside() {
    let map = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" source="../outside/secret.txt"/>
        <layer name="Ground" width="1" height="1"><data encoding="csv">1</data></layer></map>"#;
    let folder = game("legend \"Ground\" wall; import \"a.tmx\"").with("game/a.tmx", map);
    assert_refused(&check_in(&folder, "game", &[]));
}

#[test]
fn what_is_hidden_counts_as_outside_unless_it_is_named() {
    let folder = game("use \".env\"")
        .with("game/.env", SECRET)
        .with("game/.ci/b.scene", PASSES);
    assert_refused(&check_in(&folder, "game", &[]));
    check_in(&folder, "game", &[".ci"]).exits(0);
    check_in(&folder, "game", &[".ci/b.scene"]).exits(0);
}

#[test]
fn the_whole_work_tree_is_inside_and_without_one_only_what_is_named() {
    let scene = "map from \"../maps/a.txt\"; expect count wall = 1";
    let folder = Folder::new()
        .with("levels/a.scene", scene)
        .with("maps/a.txt", "#.\n");
    assert_refused(&check_in(&folder, "levels", &[]));
    check_in(&folder, "levels", &[".", "../maps"]).exits(0);
    check_in(&folder, ".", &["levels"]).exits(0);
    folder.write(".git/HEAD", "");
    check_in(&folder, "levels", &[]).exits(0);
}

#[test]
fn allow_read_adds_one_place_and_run_needs_none() {
    let folder = game("use \"../common/rules.inc\"").with("common/rules.inc", PASSES);
    check_in(&folder, "game", &["--allow-read", "../common"]).exits(0);
    assert_refused(&check_in(&folder, "game", &["--allow-read", "../outside"]));
    folder.scene(&["run", "game/a.scene"]).exits(0);
}

#[cfg(unix)]
mod links {
    use super::*;

    fn link(folder: &Folder, name: &str, target: &str) {
        std::os::unix::fs::symlink(folder.path().join(target), folder.path().join(name)).unwrap();
    }

    #[test]
    fn a_linked_sample_is_not_read() {
        let folder = game("read $n in 1..9; print $n").with("game/a/1.in", "3\n");
        link(&folder, "game/a/1.out", "outside/secret.txt");
        assert_refused(&check_in(&folder, "game", &[]));
    }

    #[test]
    fn naming_a_link_does_not_admit_its_target() {
        let folder = game(PASSES)
            .with("outside/.git/HEAD", "")
            .with("outside/c.scene", SECRET);
        link(&folder, "game/b.scene", "outside/secret.txt");
        link(&folder, "game/levels", "outside");
        assert_refused(&check_in(&folder, "game", &["b.scene"]));
        assert_refused(&check_in(&folder, "game", &["levels"]));
    }

    #[test]
    fn nothing_outside_is_blessed() {
        let stale = "grid 2x2; expect count all = 5\n";
        let folder = game(PASSES).with("outside/b.scene", stale);
        link(&folder, "game/b.scene", "outside/b.scene");
        assert_refused(&check_in(&folder, "game", &["--bless"]));
        check_in(&folder, "game", &["--bless", "--allow-read", "../outside"])
            .is_refused(&["not blessed"]);
        let after = std::fs::read_to_string(folder.path().join("outside/b.scene"));
        assert_eq!(after.unwrap(), stale);
    }

    #[test]
    fn a_pattern_enters_each_linked_folder_once() {
        let folder = Folder::new()
            .with(
                "a.scene",
                "kind A; grid 2x2; import each \"maps/**/*.csv\"; print \"$file\"",
            )
            .with("maps/z/a.csv", "kind,row,column\nA,0,0\n")
            .with("store/B.CSV", "kind,row,column\nA,0,0\nA,1,1\n");
        link(&folder, "maps/extra", "store");
        link(&folder, "maps/alias", "maps/z");
        link(&folder, "store/back", "maps");
        let ran = folder.scene(&["run", "a.scene"]);
        ran.exits(0).shows(&["maps/extra/B.CSV", "maps/z/a.csv"]);
        assert_eq!(ran.stdout.matches("maps/").count(), 2, "{ran:?}");
    }
}

#[test]
fn the_language_server_reads_nothing_hidden() {
    let mut editor = Editor::new();
    editor.folder.write(".env", SECRET);
    for text in ["use \".env\"", "map from \".env\""] {
        editor.open("a.scene", text);
        editor.save("a.scene", text);
        let heard = format!("{:?}", editor.diagnostics("a.scene"));
        assert!(heard.contains("--allow-read"), "{heard}");
        assert!(!heard.contains(SECRET), "{heard}");
    }
}
