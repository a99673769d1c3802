//! Gives each value of a grid its meaning, and draws the cells in reading order.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;

use crate::formats::level::drawing::{Drawing, Origin};
use crate::formats::level::figure::Rectangle;
use crate::formats::level::legends::{Legends, Matches, Roles};
use crate::formats::starter::quoted;
use crate::lang::diagnostic::{clip, grouped, listed, plural};
use crate::lang::import::{
    Allowance, Bearer, Fault, ImportedBoard, Inventory, Location, ObjectProperties, Properties,
    Request, Thing,
};

/// A picture with more colours is a painting or a photograph.
const MAX_VALUES: usize = 1 << 16;
const VALUE_BYTES: u64 = 2048;
const MAX_LISTED: usize = 20;

pub type ValueId = u32;

struct Value {
    text: Box<str>,
    roles: Roles,
    properties: Rc<ObjectProperties>,
    /// The x and y of the first cell that has it, and the place of that cell in a text.
    first_cell: [i64; 2],
    location: Option<Location>,
    count: u64,
    on_edge: u64,
}

impl Value {
    fn has_legend(&self) -> bool {
        self.roles.is_open || !self.roles.is_empty()
    }
}

pub struct Painter<'a> {
    legends: Legends<'a>,
    drawing: Drawing,
    allowance: &'a Allowance<'a>,
    values: Vec<Value>,
    width: i64,
    height: i64,
    /// The x and y of the next cell.
    next: [i64; 2],
    /// The value of the latest cells, which are not drawn yet, and the x of the first of them.
    run: Option<(ValueId, i64)>,
}

impl<'a> Painter<'a> {
    pub fn new(size: [u64; 2], legends: Legends<'a>, request: &Request<'a>) -> Result<Self, Fault> {
        let size = size.map(|side| side.try_into().unwrap_or(u32::MAX));
        Ok(Self {
            legends,
            drawing: Drawing::new(Rectangle::new([0; 2], size), request)?,
            allowance: request.allowance,
            values: Vec::new(),
            width: size[0].into(),
            height: size[1].into(),
            next: [0; 2],
            run: None,
        })
    }

    /// Matches the value of the next cell, which has not been met before.
    pub fn add_value(
        &mut self,
        text: &str,
        properties: Properties,
        location: Option<Location>,
    ) -> Result<ValueId, Fault> {
        if self.values.len() == MAX_VALUES {
            let most = grouped(MAX_VALUES as u64);
            let message = format!("it passes the limit of {most} different values in one grid");
            return Err(Fault::new(message).help("a level has one value for each sort of cell"));
        }
        let allowance = self.allowance;
        allowance.allocate(VALUE_BYTES + 4 * text.len() as u64)?;
        let named =
            self.legends
                .named(&Matches::default(), Bearer::Value, Some(text), allowance)?;
        let thing = Thing {
            properties: &properties,
            tile: text.parse().ok().map(|number| ("", number)),
            collides: None,
            target_of: &[],
        };
        let roles = self.legends.roles(&named, &thing, allowance)?;
        self.values.push(Value {
            text: text.into(),
            roles,
            properties: Rc::new(ObjectProperties {
                properties,
                rotation: 0.0,
            }),
            first_cell: self.next,
            location,
            count: 0,
            on_edge: 0,
        });
        Ok(self.values.len() as ValueId - 1)
    }

    /// Gives a value to the next cells, which lie in one row.
    #[inline]
    pub fn paint(&mut self, id: ValueId, length: u64) -> Result<(), Fault> {
        if self.run.is_none_or(|(running, _)| running != id) {
            self.draw_run()?;
            self.run = Some((id, self.next[0]));
        }
        self.next[0] += length as i64;
        if self.next[0] == self.width {
            self.draw_run()?;
            self.next = [0, self.next[1] + 1];
        }
        Ok(())
    }

    fn draw_run(&mut self) -> Result<(), Fault> {
        let Some((id, start)) = self.run.take() else {
            return Ok(());
        };
        let [end, y] = self.next;
        let value = &mut self.values[id as usize];
        value.count += end.abs_diff(start);
        value.on_edge += if y == 0 || y + 1 == self.height {
            end.abs_diff(start)
        } else {
            u64::from(start == 0) + u64::from(end == self.width)
        };
        if value.roles.is_empty() {
            return Ok(());
        }
        let origin = Origin {
            location: value.location.as_ref(),
            describe: &|| shown(&value.text),
            properties: &value.properties,
        };
        let cells = Rectangle {
            x: start..end,
            y: y..y + 1,
        };
        self.drawing
            .add_cells(&cells, &value.roles, &origin, self.allowance)
    }

    pub fn inventory(&self) -> Inventory {
        let mut inventory = Inventory::default();
        for value in &self.values {
            let used = inventory.values.entry(value.text.clone()).or_default();
            used.cells += value.count;
            used.on_edge += value.on_edge;
            used.levels = 1;
            used.levels_with_one = u64::from(used.cells == 1);
            used.first_columns = value.first_cell[0].unsigned_abs();
        }
        inventory
    }

    pub fn finish(self) -> Result<ImportedBoard, Fault> {
        let unknown: Vec<&Value> = self
            .values
            .iter()
            .filter(|value| !value.has_legend())
            .collect();
        if let Some(first) = unknown.first() {
            return Err(no_legend(first, &unknown));
        }
        Ok(ImportedBoard {
            has_drawn_blocks: true,
            ..self.drawing.into_board(self.allowance)?
        })
    }
}

/// A value as a message names it.
fn shown(text: &str) -> String {
    let mut letters = text.chars();
    match (letters.next(), letters.next()) {
        (Some(' '), None) => "the space".into(),
        (Some('\t'), None) => "the tab".into(),
        (Some(lone), None) if !lone.is_ascii_graphic() && lone.escape_debug().len() > 1 => {
            format!("the character U+{:04X}", u32::from(lone))
        }
        _ => format!("`{}`", clip(text)),
    }
}

fn no_legend(first: &Value, unknown: &[&Value]) -> Fault {
    let [x, y] = first.first_cell;
    let cell = if first.location.is_some() {
        ""
    } else {
        "the pixel "
    };
    let mut message = format!("{} at {cell}{x},{y} has no legend", shown(&first.text));
    // Clear pixels of several colours are one value.
    let mut counts = HashMap::<&str, u64>::new();
    for value in unknown.iter().filter(|value| value.text != first.text) {
        *counts.entry(&value.text).or_default() += value.count;
    }
    let mut others: Vec<(&str, u64)> = counts.into_iter().collect();
    others.sort_unstable_by_key(|&(text, count)| (Reverse(count), text));
    let name =
        |&(text, count): &(&str, u64)| format!("{} ({})", shown(text), plural(count, "cell"));
    let mut names: Vec<String> = others.iter().take(MAX_LISTED).map(name).collect();
    if others.len() > MAX_LISTED {
        names.push(format!(
            "{} more",
            grouped((others.len() - MAX_LISTED) as u64)
        ));
    }
    if !names.is_empty() {
        let verb = if others.len() == 1 { "has" } else { "have" };
        message += &format!(". Nor {verb} {}", listed(&names, "and"));
    }
    let example = quoted(&clip(&first.text));
    let mut help = format!(
        "mend the level, or give each value a meaning above the `import`, as in `legend {example} \
         open`"
    );
    let is_in = |separator: &&str| unknown.iter().any(|value| value.text.contains(separator));
    if let Some(separator) = [",", ";", "\t"].into_iter().find(is_in) {
        let separator = separator.replace('\t', " ");
        help =
            format!("if its cells are fields, write `parted by \"{separator}\"`; or else {help}");
    }
    Fault {
        location: first.location.clone(),
        ..Fault::new(message).help(help)
    }
}
