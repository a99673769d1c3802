//! `import each`, in `run`, `check` and `draw`.

use crate::support::Folder;

/// A row of cells, with `1` for a wall, and objects of these classes in its first cell.
fn map(row: &str, classes: &[&str]) -> String {
    let objects: String = classes
        .iter()
        .map(|class| format!(r#"<object type="{class}" x="8" y="8"/>"#))
        .collect();
    let width = row.split(',').count();
    format!(
        r#"<map orientation="orthogonal" width="{width}" height="1" tilewidth="16" tileheight="16">
        <layer name="Walls"><data encoding="csv">{row}</data></layer><objectgroup>{objects}</objectgroup></map>"#
    )
}

fn game(rest: &str) -> Folder {
    Folder::new()
        .with("game/maps/a.tmx", map("0,1", &["Key"]))
        .with("game/maps/b.tmx", map("0,1,1", &[]))
        .with("game/maps/._a.tmx", "junk")
        .with("game/maps/old/c.tmx", map("0,0,1", &[]))
        .with(
            "game/rules.scene",
            format!("legend \"Walls\" wall; legend \"Key\" zone key\n{rest}"),
        )
}

fn run(rest: &str, flags: &[&str]) -> crate::support::Ran {
    game(rest).scene(&[&["run", "game/rules.scene"], flags].concat())
}

const EACH: &str = "import each \"maps/*.tmx\"\n";

#[test]
fn each_turn_starts_from_what_stands_above() {
    let scene = format!(
        "print 0; let $n = 1\n{EACH}let $n = $n + 1; print \"$file $n\"; count wall; wall all"
    );
    run(&scene, &[]).prints("0\nmaps/a.tmx 2\n1\nmaps/b.tmx 2\n2\n");
}

#[test]
fn two_stars_match_any_number_of_folders() {
    for pattern in ["**/*.tmx", "maps/**/*.tmx", "./maps/**", "m*/**/**/*.tmx"] {
        run(&format!("import each \"{pattern}\"; print \"$file\""), &[])
            .prints("maps/a.tmx\nmaps/b.tmx\nmaps/old/c.tmx\n");
    }
}

#[test]
fn an_error_ends_only_its_own_turn() {
    let folder = game(&format!("{EACH}ask 2,0")).with("game/maps/0.tmx", "<map");
    let ran = folder.scene(&["run", "game/rules.scene"]);
    ran.is_refused(&[
        "cannot import game/maps/0.tmx: it is cut off",
        "game/maps/a.tmx: ",
    ]);
    assert_eq!(ran.stdout.lines().count(), 1);
}

#[test]
fn misuse_is_refused() {
    run("import each \"maps/*.tmj\"", &[]).is_refused(&["no file matches `game/maps/*.tmj`"]);
    run("import \"maps/*.tmx\"", &[]).is_refused(&["write `import each`"]);
    run(&EACH.repeat(2), &[]).is_refused(&["only one `import each`"]);
    run(&format!("scenario \"s\" {{ {EACH} }}"), &[]).is_refused(&["only at the top level"]);
    run("print \"$file\"", &[]).is_refused(&["$file"]);
    run(EACH, &["--only", "maps/c.tmx"]).is_refused(&["has no file `maps/c.tmx`"]);
    run("grid 1x1", &["--only", "maps/a.tmx"]).is_refused(&["this scene has none"]);
}

#[test]
fn only_takes_a_path_from_either_folder() {
    for path in ["maps/b.tmx", "game/maps/b.tmx", "./game/maps/../maps/b.tmx"] {
        run(&format!("{EACH}count wall"), &["--only", path]).prints("2\n");
    }
}

#[test]
fn only_what_is_unused_in_every_turn_gets_a_warning() {
    let folder = game(&format!(
        "zone door; legend \"Wals\" wall\n{EACH}expect count (key or door) < 2"
    ));
    for command in ["run", "check"] {
        let ran = folder.scene(&[command, "game/rules.scene"]);
        ran.exits(0).says(&["the zone `door` has no cells"]);
        assert_eq!(ran.stderr.matches("warning").count(), 1, "{}", ran.stderr);
    }
}

const RULES: &str = "scenario \"above\" { expect 1 = 1 }\nimport each \"maps/*.tmx\"\nscenario \"one wall\" { expect count wall = 1 }\n";

#[test]
fn each_turn_has_cases_of_its_own() {
    let folder = game(RULES);
    let ran = folder.scene(&["check"]);
    ran.exits(1).shows(&[
        "(3 cases)",
        "game/rules.scene:4  game/maps/b.tmx: one wall",
        "2 passed, 1 failed",
    ]);
    ran.says(&["game/maps/b.tmx: `count wall` is 2"]);
    folder
        .scene(&["check", "--filter", "a.tmx"])
        .exits(0)
        .shows(&["1 passed, 0 failed"]);
    folder
        .scene(&["check", "--only", "game/maps/a.tmx"])
        .exits(0)
        .shows(&["2 passed, 0 failed"]);
    folder
        .scene(&["check", "--only", "z.tmx"])
        .is_refused(&["no `import each` has the file `z.tmx`"]);
    folder
        .scene(&["check", "game/rules.scene:4"])
        .exits(1)
        .shows(&["1 passed, 1 failed"]);
    folder
        .scene(&["check", "--shard", "1/2"])
        .exits(0)
        .shows(&["2 passed, 0 failed"]);
    folder
        .scene(&["check", "--shard", "2/2"])
        .exits(1)
        .shows(&["0 passed, 1 failed"]);
    for command in ["check", "run"] {
        folder
            .scene(&[command, "game/rules.scene", "--format", "json"])
            .shows(&["\"turn\":\"game/maps/b.tmx\""]);
    }
}

#[test]
fn a_failure_is_annotated_on_its_map_too() {
    for rules in [RULES, "import \"maps/b.tmx\"\n\nexpect count wall = 1"] {
        let ran = game(rules).scene(&["check", "--format", "github"]);
        ran.exits(1).shows(&[
            "::error file=game/rules.scene,line=4,",
            "::error file=game/maps/b.tmx,title=",
        ]);
    }
}

#[test]
fn a_blessing_needs_every_turn_to_agree() {
    let folder = game(&format!(
        "{EACH}expect count open = 7\nexpect count wall = 7\nexpect count all = 2\n"
    ));
    let text = || std::fs::read_to_string(folder.path().join("game/rules.scene")).unwrap();
    let before = text();
    folder
        .scene(&["check", "--bless", "--only", "maps/a.tmx"])
        .exits(1)
        .says(&["not every turn"]);
    assert_eq!(text(), before);
    folder
        .scene(&["check", "--bless"])
        .exits(1)
        .says(&["disagree"]);
    assert_eq!(text(), before.replace("open = 7", "open = 1"));
}

#[test]
fn a_scene_in_memory_finds_its_files() {
    let scene = scene::Scene::new(
        "a.scene",
        "legend \"Walls\" wall; import each \"**/*.tmx\"; print \"$file\"",
    );
    assert_eq!(
        scene
            .file("x/y/b.tmx", map("1", &[]))
            .file("a.tmx", map("1", &[]))
            .run()
            .output,
        "a.tmx\nx/y/b.tmx\n"
    );
}

#[test]
fn draw_writes_a_picture_for_each_turn() {
    let folder = game("import each \"maps/**/*.tmx\"; scenario \"s\" { expect count wall = 1 }")
        .with("game/maps/0.tmx", "");
    let draw = |flags: &[&str]| folder.scene(&[&["draw", "game/rules.scene"], flags].concat());
    draw(&["-o", "out", "--scenario", "s"])
        .is_refused(&["0.tmx: it is empty", "b.tmx: `count wall` is 2"]);
    for name in ["a", "b", "old/c"] {
        let picture =
            std::fs::read_to_string(folder.path().join(format!("out/{name}.svg"))).unwrap();
        assert!(picture.contains(&format!("maps/{name}.tmx")));
    }
    draw(&["-o", "all.svg"]).is_refused(&["4 pictures, so `-o` takes a folder"]);
    draw(&["-o", "one.png", "--only", "maps/a.tmx"]).exits(0);
    draw(&["-o", "out", "--png", "--only", "maps/a.tmx"]).exits(0);
    let [one, other] =
        ["one.png", "out/a.png"].map(|name| std::fs::read(folder.path().join(name)).unwrap());
    assert!(one == other && one.starts_with(b"\x89PNG"));
}
