//! CSV and TSV.

use super::{holds, refused, warns};
use crate::support::Folder;

const BOARD: &str =
    "kind Guard reaches ray ahead 1; kind Épouvantail; grid 5x5; wall 4,4\nimport \"a.csv\"\n";
const PIECES: &str =
    "expect Guard is exactly 1,2; expect covered is exactly 0,2; expect Épouvantail is exactly 3,0";

fn sheet_is_refused(text: &str, words: &[&str]) {
    refused(&[("a.csv", text.as_bytes())], BOARD, words);
}

#[test]
fn sheets_are_read_as_spreadsheets_save_them() {
    let spellings = [
        "kind,row,column,facing\nGuard,1,2,north\nÉpouvantail,3,0,\n",
        "\u{FEFF}Facing;COL;Row;Note;Kind\r\nNorth;2,00;1;\"a;\r\nb\";guard\r\n;;;;\r\n;0;3;;ÉPOUVANTAIL",
        "My guards, 2nd try\r\r kind \t x \t y \t facing \r Guard \t 2 \t 1 \t north \r\r Épouvantail\t0\t3\r",
        "sep=;\n\"Plan; \"\"B\"\"\";;;\n;kind;row;col;facing\n;Guard;1;2;north\n;kind;row;col;facing\n;Épouvantail;3;0",
        "\"kind\", \"row\", \"col\", \"facing\"\n\"Guard\", \"1\", \"2\", \"north\"\nÉpouvantail, 3.0, 0\n",
    ];
    for text in spellings {
        holds(&[("a.csv", text.as_bytes())], &format!("{BOARD}{PIECES}"));
    }
}

#[test]
fn utf_16_is_read() {
    let text = "kind\trow\tcolumn\tfacing\r\nGuard\t1\t2\tnorth\r\nÉpouvantail\t3\t0\t\r\n";
    let units = || std::iter::once(0xFEFF).chain(text.encode_utf16());
    let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
    for bytes in [little, big] {
        holds(
            &[("a.tsv", &bytes)],
            &format!("{}{PIECES}", BOARD.replace(".csv", ".tsv")),
        );
    }
}

#[test]
fn columns_mean_the_same_axes_however_the_board_is_written() {
    for sheet in [
        "kind,x,y,z\nA,13,11,12",
        "kind,layer,row,column\nA,11,12,13",
    ] {
        let files = [("a.csv", sheet.as_bytes())];
        holds(
            &files,
            "kind A; grid 5x5x5 from 10,10,10; import \"a.csv\"; expect A is exactly 11,12,13",
        );
        holds(
            &files,
            "kind A; grid 5x5x5 from 10,10,10 as x,y,z; import \"a.csv\"; expect A is exactly 13,11,12",
        );
    }
}

#[test]
fn an_error_points_at_its_row_and_at_the_import() {
    let rows = [
        ("Gaurd,1,1,", "did you mean `Guard`"),
        ("Guard,9,1,", "9,1"),
        ("Guard,4,4,", "wall"),
        ("Guard,0,0,", "0,0"),
        ("Guard,1,,", "nothing under `column`"),
        (",1,1,", "nothing under `kind`"),
        ("Guard,1.5,1,", "`1.5` under `row` is not a whole number"),
        ("Guard,1.000,1,", "thousands"),
        ("Guard,1.2E+03,1,", "scientific notation"),
        ("Guard,1,1,nort", "did you mean `north`"),
        ("Guard,1,1,,\"note\nGuard,2,2,", "never closed"),
    ];
    for (row, words) in rows {
        sheet_is_refused(
            &format!("Title\r\nkind,row,col,facing\r\nGuard,0,0,\r\n\r\n{row}\r\n"),
            &[words, "a.csv:5:1", ".scene:2:"],
        );
    }
}

#[test]
fn a_wrong_header_says_what_it_lacks() {
    sheet_is_refused(
        "Title\nname;row;col\nGuard;1;1",
        &["does not name `kind`", "a.csv:2:1"],
    );
    sheet_is_refused("kind,x\nGuard,1", &["does not name `y`"]);
    sheet_is_refused("kind,row,col,column\nGuard,1,1,2", &["`column` twice"]);
    sheet_is_refused("Guard,1,1", &["no header"]);
    sheet_is_refused("", &["empty"]);
    sheet_is_refused("PK\x03\x04", &["workbook", "save the sheet as CSV"]);
    sheet_is_refused("kind,x,y,z\nGuard,1,1,1", &["`z`", "2D"]);
    refused(
        &[("a.csv", b"kind,row,col\nA,1,1")],
        "kind A; grid 2x2x2; import \"a.csv\"",
        &["`layer`", "3D"],
    );
}

#[test]
fn a_sheet_needs_a_board() {
    refused(
        &[("a.csv", b"kind,row,col\nA,1,1")],
        "kind A; import \"a.csv\"",
        &["board"],
    );
}

#[test]
fn legends_give_a_meaning_to_the_names_in_a_sheet() {
    let scene = r#"lawn 2x3; legend "pea" Peashooter facing west; legend "rock" wall; legend "bed" zone beds
        import "a.csv"; show; list beds"#;
    let folder = Folder::new().with(
        "a.csv",
        "kind,row,col,facing\npea,0,1,\npea,1,0,e\nrock,0,2,\nbed,1,2,\n",
    );
    folder
        .scene(&["run", "-e", scene])
        .prints("*P#\nP**\n1,2\n");
    folder.write("a.csv", "kind,row,col\npea,0,1\nbed,1,1\nSunflower,0,1\n");
    folder
        .scene(&["run", "-e", scene])
        .is_refused(&["a.csv:4:1", "a.csv:2:1", "the same cell"]);
}

#[test]
fn a_legend_of_one_character_serves_unless_a_kind_has_that_name() {
    let scene = r#"lawn 1x3; kind G; legend "pea" Peashooter; legend "pea" zone bed; import "a.csv"
        expect Peashooter is exactly 0,0 0,2; expect G is exactly 0,1; expect bed is exactly 0,2"#;
    holds(&[("a.csv", b"kind,row,col\nP,0,0\nG,0,1\npea,0,2")], scene);
    refused(
        &[("a.csv", b"kind,row,col\nPEA,0,0")],
        scene,
        &["the legend `pea`"],
    );
}

#[test]
fn slips_about_facing_are_explained() {
    warns(
        &[("a.csv", b"kind,row,col,Direction\nGuard,1,1,west")],
        BOARD,
        &["`Direction` is ignored", "`facing`"],
    );
    sheet_is_refused(
        "kind,row,col,facing\nGuard,1,1,left",
        &["a piece faces north"],
    );
}

#[test]
fn rows_between_two_stray_quotes_get_a_warning() {
    for closing in ["\"", "12\""] {
        let text = format!(
            "kind\trow\tcolumn\tnote\nGuard\t0\t0\t\"\nGuard\t1\t1\t\nGuard\t2\t2\t{closing}\n"
        );
        warns(
            &[("a.csv", text.as_bytes())],
            BOARD,
            &["looks like a row, but is left out", "a.csv:3:1"],
        );
    }
}

#[test]
fn letters_of_an_older_encoding_are_an_error_only_in_a_cell_that_is_used() {
    let noted = b"Gr\xFC\xDFe\nkind,row,column,note\nGuard,1,2,\xBB\xF0\xB0\xD1\n";
    holds(
        &[("a.csv", noted)],
        &format!("{BOARD}\nexpect Guard is exactly 1,2"),
    );
    for row in [
        &b"\xBB\xF0\xB0\xD1,3,0"[..],
        b"Guard,3\xA0,0",
        b"Guard,3,0,s\xFCd",
    ] {
        let sheet = [b"kind,row,column,facing\nGuard,1,2\n", row].concat();
        refused(
            &[("a.csv", &sheet)],
            BOARD,
            &["not UTF-8 text, at line 3", "save it as UTF-8"],
        );
    }
}

#[test]
fn a_row_of_totals_is_named() {
    for row in ["Total,60,110", "total:,1,1", "Sum,,2", ",Total,2"] {
        sheet_is_refused(
            &format!("kind,row,column\nGuard,1,2\n{row}"),
            &["a row of totals"],
        );
    }
    let scene = "kind Total; grid 2x2; import \"a.csv\"; expect Total is exactly 1,1";
    holds(&[("a.csv", b"kind,row,column\nTotal,1,1")], scene);
}

#[test]
fn the_starter_finds_a_packs_kinds_and_makes_up_no_reach() {
    let sheet = "kind,x,y\nWidget,0,0\nQuality Sprinkler,4,4\nWidget,9,9\n";
    let folder = crate::support::Folder::new().with("a.csv", sheet);
    let new = folder.scene(&["new", "a.csv"]);
    new.shows(&["use stardew", "reach nothing yet"]);
    let scene = format!("{}expect count covered = 8", new.stdout);
    folder.scene(&["run", "-e", &scene]).exits(0);
}

#[test]
fn a_legend_stores_a_number_for_each_of_its_rows() {
    let scene = r#"grid 3x3; legend "Mud" field toll = 4
        import "a.csv"
        expect cells where toll = 4 is exactly 1,2 2,0
        expect sum of toll = 8"#;
    holds(&[("a.csv", b"kind,row,column\nMud,1,2\nMud,2,0\n")], scene);
}
