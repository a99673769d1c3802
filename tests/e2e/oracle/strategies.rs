//! Forces each strategy of the engine on small boards, where the model can check it.

use super::{SMALL, Style, agrees_forcing};

const FLAT: Style = Style {
    size: [1..2, 5..40, 5..40],
    pieces: 8,
    radius: 6,
    turns: 25,
    ..SMALL
};
const LAYERED: Style = Style {
    size: [2..5, 3..9, 3..9],
    turns: 25,
    ..SMALL
};
/// Most pieces have several endless rays, so diagonals cross each other, rows and columns.
const RAYS: Style = Style {
    pieces: 14,
    rays: 0.85,
    ..FLAT
};
const LARGE_PIECES: Style = Style {
    size: [1..2, 8..24, 8..24],
    side: 3,
    pieces: 12,
    rays: 0.4,
    ..FLAT
};

fn agrees_and_runs(forced: &str, styles: &[Style]) {
    for style in styles.iter().chain([&LARGE_PIECES]) {
        let runs = agrees_forcing(forced, 10, style);
        assert!(runs >= 2, "{forced} ran in only {runs} scenes");
    }
}

#[test]
fn index() {
    agrees_and_runs("Index", &[FLAT, LAYERED, RAYS]);
}

#[test]
fn bitmap() {
    agrees_and_runs("Bitmap", &[FLAT, LAYERED, RAYS]);
}

#[test]
fn sweep() {
    agrees_and_runs("Sweep", &[FLAT, LAYERED, RAYS]);
}

#[test]
fn stamps() {
    agrees_and_runs("Bitmap,Stamps", &[FLAT, LAYERED]);
}

#[test]
fn ray_maps() {
    let rows_of_several_words = Style {
        size: [1..2, 2..6, 62..140],
        ..RAYS
    };
    agrees_and_runs(
        "RayMaps",
        &[
            RAYS,
            Style {
                rays: 0.85,
                ..LAYERED
            },
            rows_of_several_words,
        ],
    );
}

#[test]
fn strips() {
    agrees_and_runs("Strips", &[FLAT, LAYERED, RAYS]);
}

#[test]
fn stretches() {
    agrees_and_runs(
        "Stretches",
        &[
            Style {
                radius: 25,
                walls: 3,
                pieces: 3,
                ..FLAT
            },
            FLAT,
            RAYS,
        ],
    );
}

#[test]
fn crossings() {
    agrees_and_runs(
        "Crossings",
        &[
            RAYS,
            Style {
                rays: 0.85,
                ..LAYERED
            },
        ],
    );
    agrees_and_runs("Crossings,Sparse", &[RAYS]);
}

#[test]
fn cache() {
    agrees_and_runs("Cache", &[FLAT, LAYERED]);
}

#[test]
fn sparse() {
    agrees_and_runs(
        "Sparse",
        &[
            Style { walls: 80, ..FLAT },
            Style { walls: 80, ..RAYS },
            LAYERED,
        ],
    );
}

#[test]
fn tally() {
    agrees_and_runs("Tally", &[FLAT, LAYERED, RAYS]);
    agrees_and_runs("Index,Sparse,Tally", &[FLAT, RAYS]);
}

#[test]
fn tiles() {
    agrees_and_runs("Index,Tiles", &[FLAT, LAYERED]);
}

#[test]
fn late_filing() {
    assert!(agrees_forcing("LateFiling", 10, &Style { pieces: 40, ..FLAT }) >= 2);
}

#[test]
fn nearest_pieces_through_the_index() {
    agrees_and_runs(
        "Index",
        &[
            Style {
                pieces: 30,
                walls: 3,
                radius: 1,
                has_far_shapes: false,
                ..FLAT
            },
            LAYERED,
        ],
    );
}

#[test]
fn filter() {
    for forced in ["Filter", "Sparse,Filter"] {
        assert!(
            agrees_forcing(
                forced,
                10,
                &Style {
                    pieces: 40,
                    has_far_shapes: false,
                    ..FLAT
                }
            ) >= 2
        );
    }
}

#[test]
fn merging() {
    agrees_and_runs("Sweep,Merging", &[FLAT, LAYERED, RAYS]);
}

#[test]
fn pointwise() {
    agrees_and_runs("Pointwise", &[FLAT, LAYERED, RAYS]);
}

#[test]
fn lookup() {
    agrees_and_runs("Lookup", &[FLAT, LAYERED]);
}
