//! Fields and formulas: their errors, and the tools. What holds is in tests/scenes/fields.scene.

use std::fs::read_to_string;

use crate::generate::inputs;
use crate::support::{Folder, run, run_with_input};

const START: &str = "grid 3x3; field height; zone spawn = 0,0";

#[test]
fn mistakes_name_the_way_out() {
    #[rustfmt::skip]
    let mistakes: &[(&str, &[&str])] = &[
        ("print height + 1", &["is a formula, not a number", "`(height at 0,0)`"]),
        ("repeat (height) { }", &["is a formula, not a number"]),
        ("expect height > 3", &["`cells where height > 0`"]),
        ("count cells where row > 0 and height < 3", &["each comparison has its own `cells where`"]),
        ("count height", &["is a field, not a region"]),
        ("field a = spawn + 1", &["`(1 on spawn else 0)`"]),
        ("field a = height-1", &["`height - 1`"]),
        ("field a = max of height", &["`(max of height)`"]),
        ("field a = 1 + max of height", &["`(max of height)`"]),
        ("field a = 1 + count wall around self", &["`(count wall around self)`"]),
        ("show counts by A", &["`(counts by A)`"]),
        ("print height + 1 at 0,0", &["`(height + 1)`"]),
        ("count cells where 1 < height < 5", &["one comparison", "`cells where 1 < height"]),
        ("count wall around square 1", &["gives each cell a number"]),
        ("field a = count wall around square 1 except self", &["`(square 1 except self)`"]),
        ("shape eye = self or sight; show (count wall around eye)", &["`sight` cannot follow"]),
        ("field a = row; set a to 1", &["`a` is not a stored field"]),
        ("set height at 0,0 to 3", &["`set height on 0,0 to 3`"]),
        ("read n; print $n", &["`read $n`", "`field n`"]),
        ("field a = a + 1", &["its own definition"]),
        ("print sum of layer", &["layer"]),
        ("print min of height in wall", &["no least of no cells", "`else NUMBER`"]),
        ("show (max of row around ray south)", &["no greatest of no cells at 2,0"]),
        ("field a = 6 / (row - 1); list cells where a = 1", &["by zero at 1,0", "in this field"]),
        ("set height to row * 9_000_000_000_000_000_000", &["overflow at 2,0"]),
        ("print sum of 9_000_000_000_000_000_000", &["overflow", "81000000000000000000"]),
    ];
    for (scene, phrases) in mistakes {
        let ran = run(&format!("{START}\n{scene}"));
        let said = ran
            .exits(2)
            .stderr
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        for phrase in phrases.iter().chain(&["case.scene:2:"]) {
            assert!(said.contains(phrase), "{phrase} is not in:\n{}", ran.stderr);
        }
        assert_eq!(said.matches("error:").count(), 1, "{}", ran.stderr);
    }
}

#[test]
fn a_definition_warns_once_its_value_is_outdated() {
    let scene = format!("{START}\nzone top = cells where height = (max of height)\ncount top");
    run(&format!(
        "{scene}\nscenario \"undone\" {{ set height to 1 }}\ncount top"
    ))
    .prints("9\n9\n");
    run(&format!("{scene}\nset height to row\ncount top"))
        .exits(0)
        .says(&["`top` holds a value from before `height` was changed"]);
}

#[test]
fn a_failure_shows_where_the_greatest_number_lies() {
    run(&format!("{START}; expect max of (row * column) < 4"))
        .exits(1)
        .says(&["with the greatest number", "2,2"]);
}

#[test]
fn a_formula_over_all_of_a_vast_board_is_refused() {
    for statement in [
        "print sum of row",
        "set f to 1",
        "list cells where row = column",
        "read f",
    ] {
        run(&format!(
            "grid 1_000_000_000x1_000_000_000; field f; {statement}"
        ))
        .is_refused(&["limit", "too many cells"]);
    }
}

#[test]
fn numbers_are_read_in_the_order_of_list() {
    let scene = "field depth; grid 3x2 as x,y; read depth in -9..9; print depth at 0,1";
    run_with_input(scene, "1 2 3\n-4 5 6").prints("-4\n");
    run_with_input(scene, "1 2 3 4").is_refused(&["ends too early", "a number for 1,1"]);
    run_with_input(scene, "1 2 10 4 5 6").is_refused(&["has 10 where -9..9"]);
    let long = "field f; grid 2x70_000; read f; print f at 1,69_999; print sum of f";
    run_with_input(long, "1 ".repeat(139_999) + "7").prints("7\n140006\n");
}

const MATRIX: &str =
    "field f; read $h in 1..8, $w in 1..8; grid $h x $w; read f in -5..90; print max of f";

#[test]
fn gen_writes_a_row_on_each_line() {
    for input in inputs(MATRIX, 12) {
        let numbers = |line: &str| line.split(' ').map(|it| it.parse().unwrap()).collect();
        let lines: Vec<Vec<i64>> = input.lines().map(numbers).collect();
        assert_eq!(lines.len() as i64, 1 + lines[0][0], "{input}");
        assert!(
            lines[1..].iter().all(|row| row.len() as i64 == lines[0][1]),
            "{input}"
        );
    }
    let folder = Folder::new().with("a.scene", "field f; grid 2x2; read f");
    folder
        .scene(&["gen", "a.scene"])
        .is_refused(&["`read f in 1..100`"]);
}

#[test]
#[cfg(unix)]
fn stress_shrinks_a_matrix() {
    let skips_first_column = "NR == 1 { best = -5 } NR == 2 { best = $1 }
        NR > 1 { for (i = 2; i <= NF; i++) if ($i > best) best = $i } END { print best }";
    let folder = Folder::new().with("a.scene", MATRIX);
    let arguments = [
        "stress",
        "a.scene",
        "--save",
        "a.in",
        "--",
        "awk",
        skips_first_column,
    ];
    folder.scene(&arguments).exits(1);
    let input = read_to_string(folder.path().join("a.in")).unwrap();
    assert!(
        ["2 1\n0\n1\n", "2 1\n-1\n0\n"].contains(&&*input),
        "{input}"
    );
}

#[test]
fn fmt_spaces_formulas_and_keeps_the_case_of_names() {
    let scene = "FIELD Slope($n)=MAX( Height,-Row ) ON wall ELSE SUM OF Height AROUND square 1
READ Height IN 0 .. 9\nSHOW(-Height)\n";
    let formatted = "\
field Slope($n) = max(Height, -row) on wall else sum of Height around square 1
read Height in 0..9\nshow (-Height)\n";
    let folder = Folder::new().with("a.scene", scene);
    folder.scene(&["fmt", "a.scene"]).exits(0);
    let text = read_to_string(folder.path().join("a.scene")).unwrap();
    assert_eq!(text, formatted);
}

#[test]
fn a_heat_map_has_cold_shades_below_zero() {
    let folder = Folder::new().with("a.scene", "grid 1x3; field slope = column - 1");
    let draw = |formula| folder.scene(&["draw", "a.scene", "-o", "a.svg", "--field", formula]);
    draw("-2 * slope").exits(0);
    let svg = read_to_string(folder.path().join("a.svg")).unwrap();
    for part in ["-2 * slope:", ">-2<", "#488bc8", "#d25c12"] {
        assert!(svg.contains(part), "{part} is not in {svg}");
    }
    draw("slop").is_refused(&["<--field>", "did you mean `slope`?"]);
}

#[test]
fn each_imported_level_stores_the_number_of_its_topmost_thing() {
    let object = |class: &str, width: u32, properties: &str| {
        format!(
            r#"<object type="{class}" x="0" y="0" width="{width}" height="16">
            <properties>{properties}</properties></object>"#
        )
    };
    let level = |objects: String| {
        format!(
            r#"<map orientation="orthogonal" width="4" height="1" tilewidth="16" tileheight="16">
            <objectgroup>{objects}</objectgroup></map>"#
        )
    };
    let cost = r#"<property name="cost" type="int" value="7"/>"#;
    let scene = r#"legend "Swamp" field toll = 99
        legend "Swamp" field toll = its "cost" else 2, zone wet
        legend "Road" field toll = 1
        import each "*.tmx"
        show toll
        set toll to 50"#;
    let folder = Folder::new()
        .with(
            "a.tmx",
            level(object("Swamp", 48, cost) + &object("Road", 16, "")),
        )
        .with(
            "b.tmx",
            level(object("Road", 32, "") + &object("Swamp", 16, "")),
        )
        .with("a.scene", scene);
    folder
        .scene(&["run", "a.scene"])
        .exits(0)
        .shows(&["1 7 7 0\n", "2 1 0 0\n"]);
}

#[test]
fn a_map_stores_numbers_of_any_size_and_leaves_other_cells_alone() {
    let scene = r#"legend "a" field height = -128; legend "b" field height = 127
        legend "c" field height = 128; legend "d" field height = -127
        grid 4x2; set height to 5; read map; show height"#;
    let folder = Folder::new()
        .with("a.scene", scene)
        .with("a.in", "ab\nbd\nbc\nb.\n");
    let ran = folder.scene(&["run", "a.scene", "--input", "a.in"]);
    let numbers: Vec<_> = ran.exits(0).stdout.split_whitespace().collect();
    assert_eq!(numbers.join(" "), "-128 127 127 -127 127 128 127 5");
}

#[test]
fn a_fault_is_traced_through_a_large_shape() {
    run("grid 100x100; field h; set h to sum of (10 / (row - 50) / 2) around square 99")
        .is_refused(&["by zero at 50,0"]);
}

#[test]
fn a_large_field_is_set_from_its_old_numbers() {
    let scene = "grid 1200x2000; field f; let $unit = 10_000_000_000
        set f to row * $unit + 1
        set f to sum of f around (self shifted north 600)
        expect f at 599,0 = 0
        expect f at 1199,1999 = 599 * $unit + 1";
    run(scene).exits(0);
}
