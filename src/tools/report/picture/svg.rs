//! Writes a canvas as SVG, with no style sheet or script, so that any site shows it.

use super::canvas::{Anchor, Canvas, Colour, Element, Position};
use crate::tools::report::xml::Xml;

const FONTS: &str = "DejaVu Sans Mono, Menlo, Consolas, monospace";

fn short(length: f32) -> f32 {
    (length * 10.0).round() / 10.0
}

fn through(points: &[Position]) -> String {
    let points: Vec<String> = points
        .iter()
        .map(|&[x, y]| format!("{} {}", short(x), short(y)))
        .collect();
    format!("M{}", points.join("L"))
}

fn hex(colour: Colour) -> String {
    format!("#{colour:06x}")
}

pub fn write(canvas: &Canvas, paper: Colour) -> Vec<u8> {
    let (mut xml, [width, height]) = (Xml::new(), canvas.size);
    let attributes: [(&str, &dyn ToString); 6] = [
        ("xmlns", &"http://www.w3.org/2000/svg"),
        ("width", &width),
        ("height", &height),
        ("viewBox", &format!("0 0 {width} {height}")),
        ("font-family", &FONTS),
        ("role", &"img"),
    ];
    xml.parent("svg", &attributes, |xml| {
        xml.leaf(
            "title",
            &[],
            if canvas.title.is_empty() {
                "A board"
            } else {
                &canvas.title
            },
        );
        // Its own ground keeps it readable on a dark page.
        xml.leaf(
            "rect",
            &[
                ("width", &width),
                ("height", &height),
                ("fill", &hex(paper)),
            ],
            "",
        );
        canvas
            .elements
            .iter()
            .for_each(|(colour, shape)| element(xml, &hex(*colour), shape));
    });
    xml.finish()
}

fn element(xml: &mut Xml, colour: &str, shape: &Element) {
    let fill: (&str, &dyn ToString) = ("fill", &colour);
    match shape {
        Element::Boxes(boxes) => {
            let path: String = boxes
                .iter()
                .map(|[x, y, width, height]| format!("M{x} {y}h{width}v{height}h-{width}z"))
                .collect();
            xml.leaf(
                "path",
                &[fill, ("shape-rendering", &"crispEdges"), ("d", &path)],
                "",
            );
        }
        Element::Triangle(corners) => {
            xml.leaf("path", &[fill, ("d", &(through(corners) + "z"))], "")
        }
        Element::Disc {
            centre: [x, y],
            radius,
        } => {
            xml.leaf(
                "circle",
                &[
                    fill,
                    ("cx", &short(*x)),
                    ("cy", &short(*y)),
                    ("r", &short(*radius)),
                ],
                "",
            );
        }
        Element::Lines { lines, width } => {
            let (path, width): (String, _) = (
                lines.iter().map(|line| through(line)).collect(),
                short(*width),
            );
            xml.leaf(
                "path",
                &[
                    ("fill", &"none"),
                    ("stroke", &colour),
                    ("stroke-width", &width),
                    ("stroke-linecap", &"square"),
                    ("d", &path),
                ],
                "",
            );
        }
        Element::Text {
            text,
            at: [x, y],
            size,
            anchor,
        } => {
            let anchor = match anchor {
                Anchor::Start => "start",
                Anchor::Middle => "middle",
                Anchor::End => "end",
            };
            xml.leaf(
                "text",
                &[
                    fill,
                    ("x", &short(*x)),
                    ("y", &short(*y)),
                    ("font-size", &short(*size)),
                    ("text-anchor", &anchor),
                ],
                text,
            );
        }
    }
}
