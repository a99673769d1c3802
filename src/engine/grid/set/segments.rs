//! Stretches of the lines that rays run along.

/// The positions `start..end` of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub line: u64,
    pub start: u32,
    pub end: u32,
}

impl Segment {
    pub fn length(&self) -> u64 {
        (self.end - self.start).into()
    }
}

/// For each axis, disjoint segments in order.
pub type Segments = [Vec<Segment>; 5];

/// Adds a segment that starts no earlier than the last one.
#[inline]
pub fn append(segments: &mut Vec<Segment>, segment: Segment) {
    match segments.last_mut() {
        _ if segment.start >= segment.end => {}
        Some(last) if last.line == segment.line && last.end >= segment.start => {
            last.end = last.end.max(segment.end)
        }
        _ => segments.push(segment),
    }
}

/// The union of two lists of segments that are each in order.
pub fn merged(a: impl Iterator<Item = Segment>, b: impl Iterator<Item = Segment>) -> Vec<Segment> {
    let mut a = a.peekable();
    let mut all = Vec::new();
    for next in b {
        while let Some(earlier) =
            a.next_if(|segment| (segment.line, segment.start) <= (next.line, next.start))
        {
            append(&mut all, earlier);
        }
        append(&mut all, next);
    }
    for segment in a {
        append(&mut all, segment);
    }
    all
}
