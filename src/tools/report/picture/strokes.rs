//! Curves, dashes and arrowheads, all made of straight lines.

use super::canvas::Position;

/// A curve is drawn as this many straight pieces.
const CURVE_PIECES: u8 = 24;

pub fn distance(from: Position, to: Position) -> f32 {
    (to[0] - from[0]).hypot(to[1] - from[1])
}

fn between(from: Position, to: Position, share: f32) -> Position {
    [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}

/// A parabola between two points, whose middle lies `bulge` away from that of the straight line.
pub fn arc(from: Position, to: Position, bulge: Position) -> Vec<Position> {
    let point = |piece: u8| {
        let share = f32::from(piece) / f32::from(CURVE_PIECES);
        let [x, y] = between(from, to, share);
        let lift = 4.0 * share * (1.0 - share);
        [x + lift * bulge[0], y + lift * bulge[1]]
    };
    (0..=CURVE_PIECES).map(point).collect()
}

/// Cuts the corners of a line, by Chaikin's method. Its ends stay where they are.
pub fn rounded(line: &[Position]) -> Vec<Position> {
    let cuts = line
        .windows(2)
        .flat_map(|ends| [0.25, 0.75].map(|share| between(ends[0], ends[1], share)));
    line.first()
        .copied()
        .into_iter()
        .chain(cuts)
        .chain(line.last().copied())
        .collect()
}

/// Breaks a line into dashes, with gaps of the same `length`.
pub fn dashed(line: &[Position], length: f32) -> Vec<Vec<Position>> {
    let mut dashes = Vec::new();
    let mut travelled = 0.0;
    for ends in line.windows(2) {
        let piece = distance(ends[0], ends[1]);
        let first_dash = (travelled / (2.0 * length)) as u32;
        let last_dash = ((travelled + piece) / (2.0 * length)) as u32;
        for dash in first_dash..=last_dash {
            let start = 2.0 * length * dash as f32 - travelled;
            let [start, end] = [start.max(0.0), (start + length).min(piece)];
            if start < end {
                dashes.push(
                    [start, end]
                        .map(|along| between(ends[0], ends[1], along / piece))
                        .to_vec(),
                );
            }
        }
        travelled += piece;
    }
    dashes
}

/// The triangle whose tip is the end of a line, if the line has any length.
pub fn arrowhead(line: &[Position], size: f32) -> Option<[Position; 3]> {
    let &tip = line.last()?;
    let &before = line
        .iter()
        .rfind(|&&point| distance(point, tip) > size / 2.0)?;
    let [x, y] = between(tip, before, size / distance(before, tip));
    let [across, down] = [(tip[1] - y) * 0.55, (x - tip[0]) * 0.55];
    Some([tip, [x + across, y + down], [x - across, y - down]])
}
