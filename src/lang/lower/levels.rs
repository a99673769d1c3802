//! Lowers what legends and imports say of a level editor's files.

use super::bounds::{Bounds, RADIUS, TILE};
use super::lowerer::Lowerer;
use super::program::{
    Direction, ExactNumber, Heading, Landing, LevelChoice, Matcher, Num, Pattern, PortalLegend,
    Spanned, Tree, WorldPart,
};
use crate::lang::diagnostic::{Diagnostic, Span, listed};
use crate::lang::syntax::ast::{self, Arithmetic, TextPart};
use crate::lang::syntax::words::COMPASS;

impl Lowerer<'_> {
    pub fn matcher(&mut self, matcher: &ast::Matcher) -> Option<Matcher> {
        let name = |this: &mut Self, text: &ast::Text, what: &str| {
            if text.node.is_empty() {
                this.report(
                    Diagnostic::error(format!("a legend needs {what}"))
                        .label(text.span, "this is empty"),
                );
            }
            this.text(text)
        };
        Some(match matcher {
            ast::Matcher::Name(text) => Matcher::Name(name(self, text, "a character")?),
            ast::Matcher::Collision => Matcher::Collision,
            ast::Matcher::TargetOf(text) => {
                Matcher::TargetOf(name(self, text, "the name of a property")?)
            }
            ast::Matcher::Property { name: text, value } => {
                let name = name(self, text, "the name of a property");
                let value = self.optional(value.as_ref(), Self::text);
                Matcher::Property {
                    name: name?,
                    value: value?,
                }
            }
            ast::Matcher::Tiles { first, last, of } => {
                let last = self.optional(last.as_ref(), |this, last| this.bounded(last, &TILE));
                let first = self.bounded(first, &TILE)?;
                let of = self.optional(of.as_ref(), Self::text)?;
                Matcher::Tiles {
                    first,
                    last: last?.unwrap_or(first),
                    of,
                }
            }
        })
    }

    pub fn portal_legend(&mut self, portal: &ast::PortalLegend) -> Option<PortalLegend> {
        let landing = match &portal.landing {
            ast::Landing::Cell(cell) => {
                self.is_in_legend = true;
                let cell = self.cell(cell);
                self.is_in_legend = false;
                let cell = cell?;
                if cell.third.is_some() {
                    let error = Diagnostic::error("a cell of a level has two numbers");
                    return self.refuse(error.label(cell.span, "write it as x,y"));
                }
                Landing::Cell(cell.first, cell.second)
            }
            ast::Landing::Object { property, default } => Landing::Object {
                property: self.text(property)?,
                default: self.optional(default.as_ref(), Self::text)?,
            },
        };
        let level = self.optional(portal.level.as_ref(), Self::text)?;
        Some(PortalLegend { landing, level })
    }

    pub fn heading(&mut self, heading: &ast::Heading) -> Option<Heading> {
        Some(match heading {
            ast::Heading::Direction(direction) => Heading::Compass(self.compass(*direction)?),
            ast::Heading::Degrees(degrees) => Heading::Degrees(self.number(degrees)?),
            ast::Heading::Its(Spanned { node: name, span }, default) => {
                self.within_legend(*span)?;
                Heading::Its {
                    name: self.text(name)?,
                    default: self.optional(*default, Self::compass)?,
                    span: *span,
                }
            }
        })
    }

    fn compass(&mut self, direction: Spanned<Direction>) -> Option<u8> {
        if let Direction::Compass(eighths) = direction.node {
            return Some(eighths);
        }
        self.refuse(
            Diagnostic::error("a piece faces one of the eight compass directions")
                .label(direction.span, "not one of them")
                .help(format!(
                    "they are {}; any other angle is written as `30 degrees`",
                    listed(&COMPASS, "and")
                )),
        )
    }

    fn within_legend(&mut self, span: Span) -> Option<()> {
        if self.is_in_legend {
            return Some(());
        }
        self.refuse(
            Diagnostic::error("`its` can stand only in the meaning of a legend")
                .label(span, "no tile or object is at hand here")
                .help("for example: `legend \"Lamp\" Lamp reaching disc its \"range\"`"),
        )
    }

    /// Lowers a number that holds an `its`. Such a number is not captured, since it is worked out
    /// for each thing that the legend matches.
    pub fn rounded(
        &mut self,
        number: &ast::Number,
        bounds: Option<&'static Bounds>,
    ) -> Option<Num> {
        let exact = self.exact_number(number)?;
        let rounded = self.tree(Tree::Rounded(Box::new(exact), number.span));
        Some(bounds.map_or(rounded, |bounds| {
            self.tree(Tree::Bounded(rounded, bounds, number.span))
        }))
    }

    pub fn exact_number(&mut self, number: &ast::Number) -> Option<ExactNumber> {
        Some(match &number.node {
            Arithmetic::Its(its) => {
                self.within_legend(number.span)?;
                let default = self.optional(its.default.as_ref(), |this, default| {
                    if default.node.has_its() {
                        this.exact_number(default)
                    } else {
                        this.number(default).map(ExactNumber::Whole)
                    }
                });
                let name = self.optional(its.name.as_ref(), Self::text);
                ExactNumber::Its {
                    name: name?,
                    default: default?.map(Box::new),
                    span: number.span,
                }
            }
            Arithmetic::Unary(operator, operand) => {
                ExactNumber::Unary(*operator, Box::new(self.exact_number(operand)?))
            }
            Arithmetic::Chain(first, rest) => {
                let start = self.exact_number(first);
                let rest = self.each(rest, |this, (operator, operand)| {
                    Some((
                        *operator,
                        this.exact_number(operand)?,
                        first.span.to(operand.span),
                    ))
                });
                ExactNumber::Chain(Box::new(start?), rest?)
            }
            Arithmetic::Literal(_)
            | Arithmetic::Variable(_)
            | Arithmetic::Value(_)
            | Arithmetic::PerCell(_) => ExactNumber::Whole(self.number(number)?),
        })
    }

    pub fn level_choice(&mut self, level: &ast::LevelChoice) -> Option<LevelChoice> {
        match level {
            ast::LevelChoice::Named(name) => self.text(name).map(LevelChoice::Named),
            ast::LevelChoice::Numbered(number) => self.number(number).map(LevelChoice::Numbered),
        }
    }

    pub fn world_part(&mut self, part: &ast::Spanned<ast::WorldPart>) -> Option<WorldPart> {
        Some(match &part.node {
            ast::WorldPart::Sphere { radius, centre } => {
                let radius = self.bounded(radius, &RADIUS);
                let centre = self.block(centre);
                WorldPart::Sphere {
                    radius: radius?,
                    centre: centre?,
                }
            }
            ast::WorldPart::Box(first, last) => {
                WorldPart::Box(self.block(first)?, self.block(last)?)
            }
        })
    }

    fn block(&mut self, cell: &ast::Cell) -> Option<[Num; 3]> {
        let cell = self.cell(cell)?;
        let Some(third) = cell.third else {
            return self.refuse(
                Diagnostic::error("a block of a world has three numbers, but this has two")
                    .label(cell.span, "write it as x,y,z")
                    .help("the game shows them after `Block:` on its F3 screen"),
            );
        };
        Some([cell.first, cell.second, third])
    }

    /// Notes an `import each`, which is to be the next statement of the file.
    pub fn import_each(&mut self, import: &ast::Import, span: Span) -> Option<Pattern> {
        let earlier = self.out.program.import_each.replace(span);
        if let Some(block) = self.blocks.last().map(|block| block.span) {
            return self.refuse(
                Diagnostic::error("`import each` can stand only at the top level")
                    .label(span, "this one is inside a block")
                    .label(block, "which opens here")
                    .help("move it above the block: all that follows it runs once for each file"),
            );
        } else if let Some(earlier) = earlier {
            return self.refuse(
                Diagnostic::error("a scene can have only one `import each`")
                    .label(span, "again here")
                    .label(earlier, "first here")
                    .help(
                        "widen the first pattern, as in `\"maps/**/*.tmx\"`, or give these files \
                         a scene of their own",
                    ),
            );
        }
        // `Lowerer::path` reports a variable in the pattern itself.
        let plain = import.path.node.iter().filter_map(|part| match part {
            TextPart::Plain(text) => Some(*text),
            TextPart::Variable(_) => None,
        });
        Some(Pattern {
            folder: self.file.folder.clone(),
            text: plain.collect(),
            exceptions: self.each(&import.exceptions, Self::fixed_text)?,
        })
    }
}
