//! Holds what is to be drawn until the size of the board is known, which is the box round it all.

use std::rc::Rc;

use crate::formats::level::drawing::{Drawing, Origin};
use crate::formats::level::figure::{Rectangle, Vec2, cell_under};
use crate::formats::level::legends::Roles;
use crate::lang::import::{Allowance, Fault, Location, ObjectProperties, Request};

const BRUSH_BYTES: u64 = 512;

/// A tile of a layer or an object, with what some of its cells are on the board.
pub struct Brush {
    pub roles: Roles,
    pub location: Location,
    /// A phrase such as "the node `Gate`".
    pub description: String,
    pub properties: Rc<ObjectProperties>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct BrushId(usize);

enum Stroke {
    Cells(Rectangle),
    Piece(Vec2),
    /// A place that a portal can lead to, with its ID, its name and its class.
    Landmark(Vec2, Box<[String; 3]>),
}

#[derive(Default)]
pub struct Sketch {
    brushes: Vec<Brush>,
    strokes: Vec<(BrushId, Stroke)>,
    bounds: Option<Rectangle>,
}

impl Sketch {
    pub fn add_brush(&mut self, brush: Brush, allowance: &Allowance) -> Result<BrushId, Fault> {
        allowance.allocate(BRUSH_BYTES)?;
        self.brushes.push(brush);
        Ok(BrushId(self.brushes.len() - 1))
    }

    pub fn roles(&self, brush: BrushId) -> &Roles {
        &self.brushes[brush.0].roles
    }

    /// Makes the board reach these cells.
    pub fn include(&mut self, cells: Rectangle) {
        self.bounds = Some(match self.bounds.take() {
            Some(bounds) => bounds.enclosing(cells),
            None => cells,
        });
    }

    /// If the brush has a piece, one stands on each of the cells.
    pub fn paint(
        &mut self,
        brush: BrushId,
        cells: Rectangle,
        allowance: &Allowance,
    ) -> Result<(), Fault> {
        if self.roles(brush).is_empty() {
            return Ok(());
        }
        self.include(cells.clone());
        if let Some((last_brush, Stroke::Cells(last))) = self.strokes.last_mut()
            && *last_brush == brush
            && last.y == cells.y
            && last.x.end == cells.x.start
        {
            last.x.end = cells.x.end;
            return Ok(());
        }
        allowance.allocate(2 * size_of::<(BrushId, Stroke)>() as u64)?;
        self.strokes.push((brush, Stroke::Cells(cells)));
        Ok(())
    }

    /// The brush must have a piece and no other role.
    pub fn place(&mut self, brush: BrushId, centre: Vec2) {
        self.include(cell_under(centre));
        self.strokes.push((brush, Stroke::Piece(centre)));
    }

    pub fn add_landmark(&mut self, brush: BrushId, centre: Vec2, names: [String; 3]) {
        let landmark = Stroke::Landmark(centre, Box::new(names));
        self.strokes.push((brush, landmark));
    }

    pub fn draw(self, request: &Request) -> Result<Drawing, Fault> {
        let allowance = request.allowance;
        let bounds = self.bounds.unwrap_or(Rectangle::new([0; 2], [0; 2]));
        let mut drawing = Drawing::new(bounds, request)?;
        for (brush, stroke) in &self.strokes {
            let brush = &self.brushes[brush.0];
            let origin = &Origin {
                location: Some(&brush.location),
                describe: &|| brush.description.clone(),
                properties: &brush.properties,
            };
            match stroke {
                Stroke::Cells(cells) => drawing.add_cells(cells, &brush.roles, origin, allowance),
                Stroke::Piece(centre) => {
                    drawing.add_object((*centre, &[]), &brush.roles, origin, allowance)
                }
                Stroke::Landmark(centre, names) => {
                    let names = names.each_ref().map(|name| Some(&**name));
                    drawing.add_landmark(names, *centre, origin, allowance)
                }
            }?;
        }
        Ok(drawing)
    }
}
