//! Routes with their jumps and portals, and what stops a walk that has failed.

use super::canvas::{Canvas, Colour, Element, Panel, Position};
use super::palette::{FAILED, PAPER, PORTAL, REACHED, ROUTE};
use super::strokes::{arc, arrowhead, dashed, distance, rounded};
use crate::engine::grid::geometry::LAYER;
use crate::engine::grid::{Area, Cell, Leg, Motion};
use crate::lang::view::{BoardView, WalkView};

/// With more portals than this, lines between their ends would hide the board.
const MAX_JOINED_PORTALS: usize = 12;
/// On a board with smaller cells, signs are still drawn as if for this size.
const LEAST_SIGN: f32 = 14.0;

/// What the key explains.
#[derive(Clone, Copy)]
pub enum Sign {
    Reached,
    Motion(Motion),
    ShortLeap,
    Obstacle,
    PortalStart,
    PortalEnd,
}

impl Sign {
    /// The signs that a picture has, with their meanings.
    pub fn used_in(view: &BoardView) -> Vec<(Self, &'static str)> {
        let any_walk = |test: &dyn Fn(&WalkView) -> bool| view.walks.iter().any(test);
        let moves_by = |motion| any_walk(&|walk| walk.legs.iter().any(|leg| leg.motion == motion));
        let is_landing_shown = |to: Option<Cell>| to.is_some_and(|to| view.area.contains(to));
        let portals = || view.portals.iter();
        let signs = [
            (
                any_walk(&|walk| walk.reached.count() > 0),
                Self::Reached,
                "reached",
            ),
            (moves_by(Motion::Step), Self::Motion(Motion::Step), "walk"),
            (
                moves_by(Motion::Flight),
                Self::Motion(Motion::Flight),
                "jump or fall",
            ),
            (
                moves_by(Motion::Portal),
                Self::Motion(Motion::Portal),
                "through a portal",
            ),
            (
                any_walk(&|walk| walk.short_leap.is_some()),
                Self::ShortLeap,
                "falls short",
            ),
            (
                any_walk(&|walk| !walk.obstacles.is_empty()),
                Self::Obstacle,
                "stops the walk",
            ),
            (
                portals().any(|portal| portal.from.meets(view.area)),
                Self::PortalStart,
                "portal",
            ),
            (
                portals().any(|portal| is_landing_shown(portal.to)),
                Self::PortalEnd,
                "portal's landing",
            ),
        ];
        let used = signs.into_iter().filter(|(is_used, ..)| *is_used);
        used.map(|(_, sign, meaning)| (sign, meaning)).collect()
    }

    /// Draws the sign in a square of the key.
    pub fn draw_sample(self, canvas: &mut Canvas, [x, y]: Position, side: f32) {
        let mut pen = Pen { canvas, size: side };
        let centre = [x + side / 2.0, y + side / 2.0];
        let line = [[x, centre[1]], [x + side, centre[1]]];
        match self {
            Self::Reached => pen
                .canvas
                .add(REACHED, Element::Boxes(vec![[x, y, side, side]])),
            Self::Motion(motion) => pen.motion(motion, &line),
            Self::ShortLeap => pen.dashes(FAILED, &line),
            Self::Obstacle => pen.no_entry(centre),
            Self::PortalStart => pen.portal_start(centre),
            Self::PortalEnd => pen.portal_end(centre),
        }
    }
}

/// Tints the bare cells that a failed walk reaches.
pub fn draw_reached(canvas: &mut Canvas, view: &BoardView, panel: Panel) {
    for walk in view.walks.iter().filter(|walk| !walk.caption.is_empty()) {
        let is_tinted = |cell| walk.reached.contains(cell) && view.value(cell) == Some(0);
        let runs = panel.runs([0, 1], is_tinted).into_iter();
        let boxes = runs.map(|[first, last]| panel.rectangle(Area::between(first, last)));
        canvas.add(REACHED, Element::Boxes(boxes.collect()));
    }
}

/// Draws the portals and the walks over all else.
pub fn draw(canvas: &mut Canvas, view: &BoardView, panel: Panel) {
    let mut pen = Pen {
        canvas,
        size: panel.side.max(LEAST_SIGN),
    };
    pen.portals(view, panel);
    for walk in &view.walks {
        pen.legs(&walk.legs, panel);
        if let Some([from, to]) = walk.short_leap
            && panel.area.contains(from)
            && panel.area.contains(to)
        {
            let [from, to] = [from, to].map(|cell| centre(panel, cell));
            let height =
                0.4 * panel.side + 0.12 * distance(from, to) + 0.25 * (from[1] - to[1]).abs();
            let curve = arc(from, to, [0.0, -height]);
            pen.dashes(FAILED, &curve);
            pen.arrow(FAILED, &curve);
        }
        for &cell in walk
            .obstacles
            .iter()
            .filter(|&&cell| panel.area.contains(cell))
        {
            pen.no_entry(centre(panel, cell));
        }
    }
}

fn centre(panel: Panel, cell: Cell) -> Position {
    panel.corner_of(cell).map(|start| start + panel.side / 2.0)
}

/// The curve from a portal to its landing. It bends to the left, so the way back is another curve.
fn warp(from: Position, to: Position) -> Vec<Position> {
    arc(
        from,
        to,
        [(to[1] - from[1]) * 0.12, (from[0] - to[0]) * 0.12],
    )
}

struct Pen<'a> {
    canvas: &'a mut Canvas,
    /// The size of a sign.
    size: f32,
}

impl Pen<'_> {
    fn width(&self) -> f32 {
        self.size / 11.0
    }

    /// The light edge keeps a line visible on a wall.
    fn lines(&mut self, colour: Colour, lines: Vec<Vec<Position>>) {
        self.canvas.lines(PAPER, lines.clone(), 1.7 * self.width());
        self.canvas.lines(colour, lines, self.width());
    }

    fn dashes(&mut self, colour: Colour, line: &[Position]) {
        self.lines(colour, dashed(line, 2.2 * self.width()));
    }

    fn arrow(&mut self, colour: Colour, line: &[Position]) {
        if let Some(corners) = arrowhead(line, 0.45 * self.size) {
            self.canvas.add(colour, Element::Triangle(corners));
        }
    }

    /// Draws discs on one centre, each with its colour and its share of a sign's size.
    fn discs(&mut self, centre: Position, discs: &[(Colour, f32)]) {
        for &(colour, share) in discs {
            self.canvas.add(
                colour,
                Element::Disc {
                    centre,
                    radius: share * self.size,
                },
            );
        }
    }

    fn no_entry(&mut self, centre @ [x, y]: Position) {
        self.discs(centre, &[(PAPER, 0.44), (FAILED, 0.38)]);
        let half = 0.18 * self.size;
        self.canvas.lines(
            PAPER,
            vec![vec![[x - half, y], [x + half, y]]],
            0.14 * self.size,
        );
    }

    fn portal_start(&mut self, centre: Position) {
        self.discs(centre, &[(PAPER, 0.36), (PORTAL, 0.31), (PAPER, 0.2)]);
    }

    fn portal_end(&mut self, centre: Position) {
        self.discs(centre, &[(PAPER, 0.19), (PORTAL, 0.15)]);
    }

    fn portals(&mut self, view: &BoardView, panel: Panel) {
        let is_start = |cell| view.portal_starts.contains(cell);
        let starts: Vec<Cell> = panel.area.cells().filter(|&cell| is_start(cell)).collect();
        for &start in &starts {
            self.portal_start(centre(panel, start));
        }
        for portal in &view.portals {
            let Some(to) = portal.to.filter(|&to| panel.area.contains(to)) else {
                continue;
            };
            if view.portals.len() <= MAX_JOINED_PORTALS
                && let Some(&from) = starts.iter().find(|&&start| portal.from.contains(start))
            {
                let curve = warp(centre(panel, from), centre(panel, to));
                self.canvas.lines(
                    PORTAL,
                    dashed(&curve, 2.0 * self.width()),
                    0.4 * self.width(),
                );
            }
            self.portal_end(centre(panel, to));
        }
    }

    fn motion(&mut self, motion: Motion, line: &[Position]) {
        match motion {
            Motion::Step => self.lines(ROUTE, vec![line.to_vec()]),
            Motion::Flight => self.dashes(ROUTE, &rounded(&rounded(line))),
            Motion::Portal => {
                for ends in line.windows(2) {
                    let curve = warp(ends[0], ends[1]);
                    self.lines(PORTAL, vec![curve.clone()]);
                    self.arrow(PORTAL, &curve);
                }
            }
        }
    }

    /// Draws the legs whose ends both lie in the panel, and a dot where the walk enters or leaves
    /// it.
    fn legs(&mut self, legs: &[Leg], panel: Panel) {
        let is_shown = |leg: &Leg| panel.area.contains(leg.from) && panel.area.contains(leg.to);
        let is_one_stroke = |a: &Leg, b: &Leg| a.motion == b.motion && is_shown(a) && is_shown(b);
        let mut last_line = Vec::new();
        for stroke in legs.chunk_by(is_one_stroke) {
            let cells = std::iter::once(stroke[0].from).chain(stroke.iter().map(|leg| leg.to));
            let shown = cells.filter(|&cell| panel.area.contains(cell));
            last_line = shown.map(|cell| centre(panel, cell)).collect();
            match last_line[..] {
                [] => {}
                [only] if stroke[0].from[LAYER] != stroke[0].to[LAYER] => {
                    self.discs(only, &[(ROUTE, 0.12)])
                }
                _ => self.motion(stroke[0].motion, &last_line),
            }
        }
        if legs.last().is_some_and(|leg| leg.motion != Motion::Portal) {
            self.arrow(ROUTE, &last_line);
        }
        if let Some(first) = legs.first().filter(|leg| panel.area.contains(leg.from)) {
            self.discs(centre(panel, first.from), &[(PAPER, 0.17), (ROUTE, 0.13)]);
        }
    }
}
