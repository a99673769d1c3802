//! Slides a line or a box of offsets over an array, in a time that does not depend on its size.
//!
//! This is the method of van Herk, Gil and Werman. It needs no subtraction, so it serves the least
//! and the greatest as well as the sum.

use std::array::from_fn;

use super::stencil::{Brick, Line};
use crate::engine::grid::field::Lane;
use crate::engine::grid::geometry::{Area, COLUMN, Cell, Step};
use crate::engine::grid::set::Array3;

/// An operation that can be done in any order, with the number that it does not change.
#[derive(Clone, Copy)]
pub struct Monoid<T, F> {
    pub identity: T,
    pub combine: F,
}

impl<T: Lane, F: Fn(T, T) -> T + Copy> Monoid<T, F> {
    /// Combines each target with the sources that lie in the box of offsets from it.
    pub fn slide_brick(self, brick: Brick, sources: &Array3<T>, targets: &mut Array3<T>) {
        let along = |axis: usize, start| Line {
            start,
            step: from_fn(|other| (other == axis).into()),
            length: brick.size[axis],
        };
        let mut long_axes = (0..3).filter(|&axis| brick.size[axis] > 1);
        let last_axis = long_axes.next().unwrap_or(COLUMN);
        let mut offset_left = brick.corner;
        let mut partial: Option<Array3<T>> = None;
        for axis in long_axes {
            let sources = partial.as_ref().unwrap_or(sources);
            let area = sources.area().with_range(axis, targets.area().range(axis));
            let mut slid = Array3::filled(area, self.identity);
            let mut start = [0; 3];
            start[axis] = std::mem::take(&mut offset_left[axis]);
            self.slide_line(along(axis, start), sources, &mut slid);
            partial = Some(slid);
        }
        let sources = partial.as_ref().unwrap_or(sources);
        self.slide_line(along(last_axis, offset_left), sources, targets);
    }

    /// Combines each target with the sources that lie on the line of offsets from it.
    pub fn slide_line(self, line: Line, sources: &Array3<T>, targets: &mut Array3<T>) {
        let length = i64::from(line.length);
        let source_pitch = sources.pitch(line.step);
        let target_pitch = targets.pitch(line.step);
        let mut heads = Vec::new();
        let mut windows = Vec::new();
        for first in entry_cells(targets.area(), line.step) {
            let count = i64::from(targets.area().room(first, line.step)) + 1;
            let origin: [i64; 3] = from_fn(|axis| i64::from(first[axis]) + line.start[axis]);
            let inside = steps_inside(origin, line.step, count + length - 1, sources.area());
            if inside.is_empty() {
                continue;
            }
            let first_source =
                from_fn(|axis| (origin[axis] + inside.start * i64::from(line.step[axis])) as u32);
            let on_line = sources.values()[sources.position(first_source)..].iter();
            windows.clear();
            windows.extend(on_line.step_by(source_pitch).take(inside.clone().count()));
            self.slide(&mut windows, line.length as usize, &mut heads);

            let position = targets.position(first);
            let on_line = targets.values_mut()[position..].iter_mut();
            let starts = -inside.start..count.min(inside.end) - inside.start;
            for (target, start) in on_line.step_by(target_pitch).zip(starts) {
                let window = match usize::try_from(start) {
                    Ok(start) => windows[start],
                    Err(_) => heads[(start + length).clamp(0, heads.len() as i64 - 1) as usize],
                };
                *target = (self.combine)(*target, window);
            }
        }
    }

    /// Replaces each value by the combination of the `length` values that begin with it, or of as
    /// many as there are. `heads[n]` becomes the combination of the first `n`, for up to `length`.
    fn slide(self, values: &mut [T], length: usize, heads: &mut Vec<T>) {
        heads.clear();
        let mut head = self.identity;
        heads.push(head);
        for &value in values.iter().take(length) {
            head = (self.combine)(head, value);
            heads.push(head);
        }
        // A window is the tail of one chunk, and the head of the next.
        let mut chunks = values.chunks_mut(length).peekable();
        while let Some(chunk) = chunks.next() {
            let mut tail = self.identity;
            for value in chunk.iter_mut().rev() {
                tail = (self.combine)(tail, *value);
                *value = tail;
            }
            let Some(next) = chunks.peek() else { break };
            let mut head = self.identity;
            for (index, value) in chunk.iter_mut().enumerate() {
                *value = (self.combine)(*value, head);
                head = (self.combine)(head, next.get(index).copied().unwrap_or(self.identity));
            }
        }
    }
}

/// The cells at which lines along `step` enter a box.
fn entry_cells(area: Area, step: Step) -> impl Iterator<Item = Cell> {
    let mut rest = area;
    let faces = (0..3)
        .filter(move |&axis| step[axis] != 0)
        .map(move |axis| {
            let (low, end) = (area.low[axis], area.end[axis]);
            let (face, others) = if step[axis] > 0 {
                (low..low + 1, low + 1..end)
            } else {
                (end - 1..end, low..end - 1)
            };
            let face = rest.with_range(axis, face);
            rest = rest.with_range(axis, others);
            face
        });
    faces.flat_map(Area::cells)
}

/// The numbers of steps from `origin`, below `count`, that end in a box.
fn steps_inside(origin: [i64; 3], step: Step, count: i64, area: Area) -> std::ops::Range<i64> {
    let mut steps = 0..count;
    for axis in 0..3 {
        let low = i64::from(area.low[axis]) - origin[axis];
        let end = i64::from(area.end[axis]) - origin[axis];
        let inside = match step[axis] {
            0 if low <= 0 && 0 < end => continue,
            0 => 0..0,
            1 => low..end,
            _ => 1 - end..1 - low,
        };
        steps = steps.start.max(inside.start)..steps.end.min(inside.end);
    }
    steps
}
