//! `scene new`.

use super::factorio::{NEW, blueprint, string};
use super::minecraft_files::{gzip, nbt_bytes};
use crate::support::{Folder, Ran, files_in};

/// Gives the scene for a file, and its run, which must meet no error.
#[track_caller]
fn started(folder: &Folder, path: &str) -> (Ran, Ran) {
    let new = folder.scene(&["new", path]);
    folder.write("new.scene", &new.exits(0).stdout);
    folder.scene(&["fmt", "--check", "new.scene"]).exits(0);
    let ran = folder.scene(&["run", "new.scene"]);
    assert!(
        matches!(ran.code, Some(0 | 1)),
        "{}\n{}",
        new.stdout,
        ran.stderr
    );
    (new, ran)
}

#[test]
fn the_scene_for_every_sample_level_runs_as_printed() {
    let is_level = |path: &std::path::PathBuf| {
        path.extension()
            .is_some_and(|ending| ending == "tmx" || ending == "ldtk")
    };
    for path in files_in("tests/scenes/levels").into_iter().filter(is_level) {
        started(&Folder::new(), path.to_str().unwrap());
    }
}

#[test]
fn a_level_gets_its_likely_meanings_and_the_rules_that_fit() {
    let map = r#"<map orientation="orthogonal" width="5" height="1" tilewidth="16" tileheight="16">
        <layer name="Collision"><data encoding="csv">0,0,1,0,0</data></layer>
        <layer name="Walls"><data encoding="csv">1,1,1,1,1</data></layer>
        <objectgroup name="$odd &quot;name&quot;"><object type="PlayerStart" x="8" y="8"/><object type="Exit" x="72" y="8"/>
        <object type="Enemy" x="56" y="8"><properties><property name="viewRange" value="64"/></properties></object>
        </objectgroup></map>"#;
    let folder = Folder::new().with("my $maps/a.tmx", map);
    let (new, ran) = started(&folder, "my $maps/a.tmx");
    new.shows(&[
        "\nlegend \"Collision\" wall\n",
        "\n# legend \"Walls\" zone walls\n",
        "\nlegend \"PlayerStart\" zone spawn\n",
        "sight (its \"viewRange\" else 64 / 16)",
        "\nscenario \"no guard sees the spawn\"",
        "\nscenario \"the exit can be reached\"",
    ]);
    ran.exits(1).says(&["not every cell of `exit`"]);
    let uncommented = new.stdout.replace("# legend", "legend");
    folder
        .with("new.scene", uncommented)
        .scene(&["check", "new.scene"])
        .exits(1);
}

/// A map of cells of 16 pixels. Each layer is its name and its rows, with `#` for a tile.
fn map(layers: &[(&str, &[&str])], objects: &str) -> String {
    let layer = |(name, rows): &(&str, &[&str])| {
        let cells = rows.concat();
        let tiles: Vec<&str> = cells
            .chars()
            .map(|c| if c == '#' { "1" } else { "0" })
            .collect();
        format!(
            r#"<layer name="{name}"><data encoding="csv">{}</data></layer>"#,
            tiles.join(",")
        )
    };
    let (width, height) = (layers[0].1[0].len(), layers[0].1.len());
    let layers: String = layers.iter().map(layer).collect();
    format!(
        r#"<map orientation="orthogonal" width="{width}" height="{height}" tilewidth="16"
        tileheight="16">{layers}<objectgroup>{objects}</objectgroup></map>"#
    )
}

#[test]
fn a_side_view_gets_jumping_and_an_empty_level_fails() {
    let everywhere = ["##########"; 7];
    let objects = r#"<object type="Player" x="8" y="88"/><object type="Enemy" x="40" y="88"/>
        <object type="PotionSpawner" x="56" y="88"/><object type="Goal" x="152" y="88"/>"#;
    let level = |cliff: &str| {
        let platforms = [
            "..........",
            cliff,
            cliff,
            cliff,
            cliff,
            cliff,
            "##########",
        ];
        map(
            &[("Walls", &everywhere), ("Platforms", &platforms)],
            objects,
        )
    };
    let folder = Folder::new()
        .with("game/maps/a.tmx", level(".........."))
        .with("game/notes.txt", "Hello");
    let (new, ran) = started(&folder, "game");
    ran.prints("");
    new.shows(&[
        "\nlegend \"Platforms\" wall\n",
        "\n# legend \"Walls\"",
        "\nlegend \"Enemy\" zone enemies\n",
        "\nlegend \"PotionSpawner\" zone items\n",
        "\nimport each \"game/maps/*.tmx\"\n",
        "\nway hero = jumping",
    ]);
    for (broken, cause) in [
        (level("......#..."), "higher"),
        (map(&[("Art", &everywhere)], ""), "spawn"),
    ] {
        folder.write("game/maps/b.tmx", broken);
        folder.scene(&["check"]).exits(1).says(&["b.tmx", cause]);
    }
}

#[test]
fn objects_that_name_other_maps_become_portals() {
    let level = |other: &str, x: u32| {
        let warp = format!(
            r#"<object x="8" y="8"><properties><property name="dest_map" value="{other}"/>
            <property name="dest_x" value="{x}"/><property name="dest_y" value="0"/></properties></object>"#
        );
        map(&[("Collision", &["..#", "..#"])], &warp)
    };
    let folder = Folder::new()
        .with("inn.tmx", level("town", 1))
        .with("town.tmx", level("inn", 1));
    let (new, ran) = started(&folder, "*.tmx");
    new.shows(&["\nlegend property \"dest_map\" portal to (its \"dest_x\", its \"dest_y\") in"]);
    ran.prints("");
    folder.write("town.tmx", level("inn", 2));
    folder
        .scene(&["check"])
        .exits(1)
        .says(&["no portal lands in a wall"]);
}

#[test]
fn no_list_of_names_is_cut_short() {
    let names: Vec<String> = ('a'..='z')
        .flat_map(|c| [format!("N{c}"), format!("M{c}")])
        .collect();
    let object = |name| format!(r#"<object name="{name}" x="8" y="8"/>"#);
    let objects: String = names.iter().map(object).collect();
    let folder = Folder::new().with("a.tmx", map(&[("Walls", &[".#"])], &objects));
    let (new, _) = started(&folder, "a.tmx");
    for name in names {
        new.shows(&[&format!("\"{name}\"")]);
    }
}

#[test]
fn a_plain_grid_gets_its_layout_and_a_legend_for_each_value() {
    for (name, text, form, legend) in [
        (
            "a.txt",
            "#####\n#P.E#\n#####\n",
            "\"a.txt\" as grid\n",
            "\"E\" zone exit",
        ),
        (
            "a.map",
            "5 3\n#####\n#S.G#\n#####\n",
            "as grid lines 2..-1\n",
            "\"S\" zone spawn",
        ),
        (
            "a.csv",
            "1,1,1,1,1\n1,2,0,0,1\n1,0,0,3,1\n1,1,1,1,1\n",
            "parted by \",\"\n",
            "\"1\" wall",
        ),
        (
            "a.dat",
            "7 7 7 7 7\n7 2 0 0 7\n7 0 0 3 7\n7 7 7 7 7\n",
            "parted by \" \"\n",
            "\"3\" zone exit",
        ),
        (
            "a.sok",
            "; 1\n#####\n#@$.#\n#####\nTitle: one\n\n######\n#.$ @#\n######\n",
            "each \"a.sok\" as grids skipping \";\" \"Title\"\n",
            "\".\" zone goals",
        ),
        (
            "a.json",
            r######"{"levels": [{"at": [[1, 2], [3, 4]], "rows": ["#####", "#P.E#", "#####"]},
            {"rows": ["#####", "#E.P#", "#####"]}]}"######,
            "each \"a.json\" as grid at \"/levels/*/rows\"\n",
            "\"P\" zone spawn",
        ),
    ] {
        let (new, ran) = started(&Folder::new().with(name, text), name);
        new.shows(&[form, legend]);
        ran.prints("");
    }
}

#[test]
fn files_that_are_no_levels_are_left_out_by_name() {
    let folder = Folder::new()
        .with("levels/1.txt", "#####\n#P#E#\n#####\n")
        .with("levels/2.txt", "")
        .with(
            "levels/about.txt",
            "These levels were drawn by hand.\nPlease enjoy them.\n",
        );
    let new = folder.scene(&["new", "."]);
    new.shows(&["import each \"levels/*.txt\" except \"levels/about.txt\" as grid"]);
    let ran = folder.with("a.scene", &new.stdout).scene(&["check"]);
    ran.exits(2).says(&[
        "levels/1.txt",
        "the exit can be reached",
        "levels/2.txt: it is empty",
    ]);
}

#[test]
fn a_sheet_gets_a_board_and_its_kinds() {
    let folder = Folder::new().with("farm.csv", "kind,x,y\nSprinkler,2,1\nJunimo-hut,5,5\n").with(
        "own.csv",
        "kind,row,column,layer\nBig lamp,-2,1,0\ncount,0,0,1\nwall,1,1,1\nlamp,0,0,1\nLamp,0,1,1\n火,0,1,0\n",
    );
    started(&folder, "farm.csv")
        .0
        .shows(&["use stardew", "as x,y"]);
    started(&folder, "own.csv").0.shows(&[
        "legend \"Big lamp\" Big-lamp",
        "legend \"wall\" wall",
        "grid 2x4x2 from 0,-2,0",
    ]);
}

#[test]
fn a_blueprint_gets_the_whole_job() {
    let page = blueprint(NEW, &[("lab", 1.5, 1.5, ().into())]);
    let book =
        serde_json::json!({ "blueprint_book": { "blueprints": [blueprint(NEW, &[]), page] } });
    let (new, ran) = started(&Folder::new().with("book.txt", string(&book)), "book.txt");
    new.shows(&["\nimport \"book.txt\" level 2\n"]);
    ran.shows(&["place Medium-pole", "# cost 1, optimal\n0\n"]);
}

#[test]
fn a_build_a_region_and_a_world_get_their_torches() {
    let level = fastnbt::nbt!({ "Data": { "SpawnX": 1, "SpawnY": 5, "SpawnZ": 2, "Player": { "Pos": [9000.5, 5.0, 0.5] } } });
    let folder = Folder::new()
        .with("house.schem", super::house())
        .with("Home/level.dat", gzip(&nbt_bytes(&level)));
    for (path, bytes) in super::small_world("Home/region") {
        folder.write(&path, bytes);
    }
    started(&folder, "house.schem")
        .1
        .shows(&["place Torch", "optimal\n0\n"]);
    started(&folder, "Home/region/r.0.0.mca")
        .0
        .shows(&["within 32 of"]);
    // The player stands where no chunk was saved.
    started(&folder, "Home/")
        .0
        .shows(&["import \"Home\" within 32 of 1,5,2 # the world's spawn"]);
}

#[test]
fn a_file_that_cannot_be_read_is_named_with_the_cause() {
    let folder = Folder::new()
        .with("cut.tmx", "<map")
        .with("a.gif", "")
        .with("other/a.gif", "")
        .with("folder/a.tmx", "");
    for (path, cause) in [
        ("cut.tmx", "cut off"),
        ("a.gif", "format"),
        ("none.schem", "no such file"),
        ("folder", "empty"),
        ("other", "level.dat"),
    ] {
        assert_eq!(
            folder
                .scene(&["new", path])
                .is_refused(&[path, cause])
                .stdout,
            ""
        );
    }
}
