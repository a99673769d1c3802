//! Plain grids in text, JSON and PNG.

use png::{BitDepth, ColorType};

use super::{holds, refused, run, warns};
use crate::support::Folder;

const LEGENDS: &str = "legend \"#\" wall; legend \".\" open; legend \"s\" zone start\n";

/// Gives the cells of `all` and of `wall`, after importing one file with these further legends.
#[track_caller]
fn reads(name: &str, text: &str, legends: &str, form: &str, [all, walls]: [&str; 2]) {
    let scene = format!(
        "{LEGENDS}{legends}\nimport \"{name}\" {form}
        expect all is exactly 0,0..{all}; expect wall is exactly {walls}"
    );
    holds(&[(name, text.as_bytes())], &scene);
}

#[track_caller]
fn is_refused(name: &str, text: &str, form: &str, phrases: &[&str]) {
    let scene = format!("{LEGENDS}import \"{name}\" {form}");
    refused(&[(name, text.as_bytes())], &scene, phrases);
}

fn picture(size: [u32; 2], colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0], size[1]);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[0, 0, 0, 255, 128, 0, 9, 9, 9][..]);
        encoder.set_trns(&[255, 128, 0][..]);
    }
    encoder
        .write_header()
        .unwrap()
        .write_image_data(data)
        .unwrap();
    bytes
}

#[test]
fn each_character_of_a_text_is_a_cell() {
    for text in [
        "#.\n.#",
        "\u{FEFF}#.  \r\n.#\r\n\r\n",
        "#.\r.#\r",
        "#.\n.#\n\0\0",
        "#.\n.#\n \n",
    ] {
        reads("a.map", text, "", "as grid", ["1,1", "0,0 1,1"]);
    }
    reads(
        "a",
        "墙.\n.墙",
        "legend \"墙\" wall",
        "as grid",
        ["1,1", "0,0 1,1"],
    );
    reads(
        "a.txt",
        "\n #\n# .",
        "legend \" \" open",
        "as grid",
        ["2,2", "1,1 0,2"],
    );
    reads(
        "a.txt",
        "2\n#.\n; x\n..\n9\n",
        "",
        "as grid skipping \";\" lines 2..-2",
        ["1,1", "0,0"],
    );
}

#[test]
fn fields_are_parted_and_trimmed() {
    let legends = "legend tile 1..12 wall; legend \"0\" open; legend \"-1\" open";
    reads(
        "a.csv",
        "12, 0,\n-1,\t1,\n",
        legends,
        "as grid parted by \",\"",
        ["1,1", "0,0 1,1"],
    );
    reads(
        "a.txt",
        " 12 \t 0\n0 1",
        legends,
        "as grid parted by \" \"",
        ["1,1", "0,0 1,1"],
    );
    reads(
        "a.csv",
        "#;;\n;#",
        "legend \" \" open",
        "as grid parted by \";\"",
        ["2,1", "0,0 1,1"],
    );
}

#[test]
fn letter_case_counts_and_a_star_is_a_character() {
    let scene = "legend \"ab\" wall; legend \"a*\" wall; import \"a\" as grid parted by \" \"";
    refused(
        &[("a", b"ab a* AB ax ax")],
        scene,
        &["`AB` at 2,0", "a:1:7", "`ax` (2 cells)"],
    );
}

#[test]
fn what_is_not_a_grid_is_an_error_at_its_line() {
    is_refused(
        "a.txt",
        "##\n#x\nyy",
        "as grid",
        &["`x` at 1,1", "a.txt:2:2", "`y` (2 cells)"],
    );
    is_refused(
        "a.txt",
        "##\n#\n##",
        "as grid",
        &["a.txt:2:1", "lines", "as grids"],
    );
    is_refused("a.txt", "#\n#", "as grid lines 1..3", &["no line 3"]);
    is_refused("a.txt", "#\n#", "as grid lines 2..-2", &["empty"]);
    is_refused("a.txt", "", "as grid", &["empty"]);
    let distinct: Vec<String> = (0..70_000).map(|number| number.to_string()).collect();
    is_refused(
        "a.txt",
        &distinct.join(" "),
        "as grid parted by \" \"",
        &["65,536 different"],
    );
    is_refused(
        "a.csv",
        "#;#\n#;.",
        "as grid parted by \",\"",
        &["parted by \";\""],
    );
    is_refused("a.csv", "1,1\n1,0", "", &["as grid"]);
    is_refused("a.txt", "#\n\n#", "as grids", &["2 levels", "import each"]);
    is_refused("a.txt", "#", "as grid lines 0..1", &["count from 1"]);
    is_refused(
        "a.txt",
        "#",
        "as grid parted by \"\"",
        &["needs a character"],
    );
    is_refused(
        "a.txt",
        "#",
        "as grid lines 1..1 lines 1..1",
        &["repeats an option"],
    );
    let scene = format!("{LEGENDS}legend \" \" open; import \"a\" as grid");
    warns(&[("a", b"#\n\n#")], &scene, &["a:2:1", "as grids"]);
}

#[test]
fn a_collection_has_a_turn_for_each_level() {
    let files: super::Files = &[("a.sok", b"; one\n#s\n\n \nTitle\n##\n;\n###\n")];
    let each = format!("{LEGENDS}import each \"*.sok\" as grids skipping \";\" \"Title\"");
    run(files, &format!("{each}; print \"$file\"; count wall"))
        .prints("a.sok#1\n1\na.sok#2\n2\na.sok#3\n3\n");
    run(files, &format!("{each} level 3; count wall")).prints("3\n");
}

#[test]
fn json_rows_are_strings_or_lists() {
    reads(
        "a.json",
        r##"["#.", ".\u0023"]"##,
        "",
        "as grid",
        ["1,1", "0,0 1,1"],
    );
    let text = r##"{"a/b": [0, [[1.0, true], [" # ", null]]]}"##;
    let legends = "legend \"1.0\" wall; legend \"true\" open; legend \" \" open";
    reads(
        "a.dat",
        text,
        legends,
        "as grid at \"/a~1b/1\"",
        ["1,1", "0,0 0,1"],
    );
    let levels = br###"{"7": {"rows": ["#"]}, "2": {"rows": ["##"]}}"###;
    let scene = format!("{LEGENDS}import each \"a.json\" as grid at \"/*/rows\"; print \"$file\"");
    run(&[("a.json", levels)], &scene).prints("a.json#7\na.json#2\n");
}

#[test]
fn json_that_is_no_rows_is_refused_with_what_it_has() {
    is_refused(
        "a.json",
        r#"{"map": 1, "b": 2}"#,
        "as grid",
        &["`map` and `b`", "at \"/map\""],
    );
    is_refused(
        "a.json",
        r#"{"tiles": 1}"#,
        "as grid at \"/tile\"",
        &["did you mean `tiles`"],
    );
    is_refused("a.json", "[1, 2]", "as grid", &["no list of rows"]);
    is_refused("a.json", "[[{}]]", "as grid", &["not rows", "a.json:1:3"]);
    is_refused("a.json", "[]", "as grid", &["empty"]);
    is_refused("a.json", "[[1", "as grid", &["cut off"]);
    is_refused(
        "a.json",
        r#"["\u0023\ud83d\ude00"]"#,
        "as grid",
        &["a.json:1:9"],
    );
    is_refused("a.json", "[]", "as grids", &["`as grids` means nothing"]);
    is_refused("a.json", "[]", "as grid at \"map\"", &["begin with `/`"]);
    is_refused("a.json", &"[".repeat(100_000), "as grid", &["a.json"]);
}

#[test]
fn a_large_piece_is_a_block_of_its_value() {
    let scene = "kind Bed size 2; legend \"b\" Bed; legend \".\" open; import \"a\" as grid";
    holds(
        &[("a", b"bbbb\nbbbb")],
        &format!("{scene}; expect count pieces on Bed = 2"),
    );
    refused(
        &[("a", b".bb\n.b.")],
        scene,
        &["left over", "lacks 2,1", "a:1:2"],
    );
}

#[test]
fn a_failure_is_annotated_at_the_line_of_its_cell() {
    let rules = "legend \"x\" zone exit; import each \"a.sok\" as grids
        expect exit is reachable from start";
    let folder = Folder::new()
        .with("a.sok", "s.x\n\ns.#\n.#x\n")
        .with("a.scene", format!("{LEGENDS}{rules}"));
    let ran = folder.scene(&["check", "--format", "github"]);
    ran.exits(1)
        .shows(&["::error file=a.sok,line=4,endLine=4,col=3,", "a.sok#2"]);
    let scene =
        format!("{LEGENDS}kind A; import \"a.sok\" as grids level 1; wall 1,0; place A at 1,0");
    let scene = format!("legend \"x\" open; {scene}");
    folder
        .scene(&["run", "-e", &scene])
        .is_refused(&["a.sok:1:2"]);
}

#[test]
fn every_sort_of_png_gives_its_colours() {
    use {BitDepth::*, ColorType::*};
    for (colour, depth, data, second) in [
        (Rgb, Eight, &[0, 0, 0, 255, 128, 0][..], "#FF8000"),
        (Rgba, Eight, &[0, 0, 0, 255, 1, 2, 3, 0], "transparent"),
        (Grayscale, One, &[0b0100_0000], "#ffffff"),
        (Grayscale, Sixteen, &[0, 255, 0x12, 0xff], "#121212"),
        (GrayscaleAlpha, Eight, &[0, 255, 16, 32], "#10101020"),
        (Indexed, Two, &[0b0001_0000], "#ff800080"),
        (Indexed, Eight, &[0, 2], "transparent"),
    ] {
        let scene = format!(
            "legend \"#000000\" wall; legend \"{second}\" zone other; import \"a.PNG\"
            expect wall is exactly 0,0; expect other is exactly 1,0"
        );
        holds(&[("a.PNG", &picture([2, 1], colour, depth, data))], &scene);
    }
}

#[test]
fn a_pixel_has_its_channels_as_properties() {
    let bytes = picture([2, 1], ColorType::Rgb, BitDepth::Eight, &[7, 0, 0, 0, 1, 0]);
    let files: super::Files = &[("a.png", &bytes)];
    let legends = "legend property \"red\" = \"7\" wall";
    refused(
        files,
        &format!("{legends}; import \"a.png\""),
        &["`#000100` at the pixel 1,0"],
    );
    let scene = format!(
        "{legends}; kind A; legend property \"green\" A reaching square its \"green\"
        import \"a.png\"; expect no A"
    );
    run(files, &scene)
        .exits(1)
        .says(&["the pixel 1,0 of a.png, which is #000100"]);
}

#[test]
fn a_damaged_or_oversized_picture_is_refused() {
    let bytes = picture([4, 4], ColorType::Grayscale, BitDepth::Eight, &[0; 16]);
    let scene = "legend \"#000000\" wall; import \"a.png\"";
    for length in (1..bytes.len() - 4).step_by(7) {
        refused(&[("a.png", &bytes[..length])], scene, &["a.png", "cut off"]);
    }
    let mut flipped = bytes.clone();
    flipped[45] ^= 1;
    refused(&[("a.png", &flipped)], scene, &["damaged"]);
    let mut vast = Vec::new();
    drop(png::Encoder::new(&mut vast, 100_000, 100_000).write_header());
    refused(&[("a.png", &vast)], scene, &["limit"]);
}
