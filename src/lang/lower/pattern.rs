//! Reads the drawing of a `pattern`.

use crate::lang::diagnostic::{Diagnostic, Span, plural};
use crate::lang::syntax::ast::{self, Spanned};

/// The offsets, in rows and columns from the `@`, of the cells that a drawn pattern reaches.
pub fn offsets(block: &ast::Block) -> Result<Vec<[i64; 2]>, Diagnostic> {
    let drawn = |row: &Spanned<&str>| !row.node.is_empty();
    let first = block.node.iter().position(drawn).unwrap_or(0);
    let end = block
        .node
        .iter()
        .rposition(drawn)
        .map_or(0, |last| last + 1);
    let rows = &block.node[first..end];
    let mut reached = Vec::new();
    let mut piece = None;
    let mut width = None;
    for (row, line) in (0..).zip(rows) {
        let mut column = 0;
        for (at, mark) in line
            .node
            .char_indices()
            .filter(|(_, mark)| !matches!(mark, ' ' | '\t'))
        {
            let start = line.span.start as usize + at;
            let span = Span::new(line.span.source, start..start + mark.len_utf8());
            match mark {
                '.' => {}
                '*' => reached.push([row, column]),
                '@' => {
                    reached.push([row, column]);
                    if let Some((_, first)) = piece.replace(([row, column], span)) {
                        return Err(Diagnostic::error("a pattern has only one `@`")
                            .label(span, "a second piece")
                            .label(first, "the first"));
                    }
                }
                _ => {
                    return Err(
                        Diagnostic::error(format!("`{mark}` has no meaning in a pattern"))
                            .label(span, "unknown mark")
                            .help(
                                "`@` is the piece, `*` a cell that it reaches, and `.` one that \
                                 it does not",
                            ),
                    );
                }
            }
            column += 1;
        }
        let width = *width.get_or_insert(column);
        if column != width {
            return Err(
                Diagnostic::error("the rows of this pattern differ in length")
                    .label(
                        line.span,
                        format!(
                            "{}, where the first row has {width}",
                            plural(column as u64, "cell")
                        ),
                    )
                    .help("spaces are ignored, so fill each row up with `.`"),
            );
        }
    }
    let Some(([row, column], _)) = piece else {
        return Err(Diagnostic::error("this pattern has no `@`")
            .label(block.span, "where does the piece stand?")
            .help("mark its cell with `@`"));
    };
    Ok(reached
        .into_iter()
        .map(|cell| [cell[0] - row, cell[1] - column])
        .collect())
}
