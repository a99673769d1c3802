//! What pest has matched, as one flat list of nodes. The list is read as pest's own pairs are, but
//! costs less to walk, and can be filled from lines that were parsed before.

use std::ops::Range;
use std::rc::Rc;

use pest::error::ErrorVariant;
use pest::iterators::Tokens;
use pest::{Parser, Token};

use super::grammar::{Grammar, Rule};
use super::limits::MAX_NESTING;
use super::parentheses::inside;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    pub rule: Rule,
    /// Byte offsets in the text.
    pub start: u32,
    pub end: u32,
    /// The number of nodes in its subtree, itself included. Its children follow it in the list.
    pub size: u32,
}

/// Why the contents of a parenthesis have no nodes.
enum Failure {
    Mistake,
    TooDeep,
}

/// Parses a run of statements, with the contents of their parentheses. A statement with a mistake
/// in parentheses comes out as `broken`. Returns `None` if the text nests too deeply.
pub fn parse_whole(rule: Rule, text: &str) -> Option<Vec<Node>> {
    let mut nodes = Vec::new();
    let mut broken_end = 0;
    for item in Grammar::parse(rule, text).ok()? {
        let start = item.as_span().start();
        // A broken statement takes its `{` with it.
        if start < broken_end {
            continue;
        }
        let first = nodes.len();
        match add_nodes(item.tokens(), 0, 0, &mut nodes) {
            Ok(()) => {}
            Err(Failure::TooDeep) => return None,
            Err(Failure::Mistake) => {
                nodes.truncate(first);
                let broken = Grammar::parse(Rule::broken, &text[start..]).ok()?;
                add_nodes(broken.tokens(), start, 0, &mut nodes).ok()?;
                broken_end = nodes.get(first)?.end as usize;
            }
        }
    }
    Some(nodes)
}

/// Adds the nodes of a text that starts at `offset`, within `depth` parentheses.
fn add_nodes(
    mut tokens: Tokens<Rule>,
    offset: usize,
    depth: usize,
    nodes: &mut Vec<Node>,
) -> Result<(), Failure> {
    let mut open = Vec::new();
    while let Some(token) = tokens.next() {
        match token {
            Token::Start {
                rule: Rule::EOI, ..
            } => _ = tokens.next(),
            Token::Start { rule, pos: start } => {
                if let Some(inside) = inside(rule)
                    && let Some(Token::End { pos: end, .. }) = tokens.next()
                {
                    let contents = parse_contents(inside, start.span(&end).as_str(), depth)?;
                    add_nodes(contents, offset + start.pos(), depth + 1, nodes)?;
                    continue;
                }
                open.push(nodes.len());
                nodes.push(Node {
                    rule,
                    start: (offset + start.pos()) as u32,
                    end: 0,
                    size: 0,
                });
            }
            Token::End { pos, .. } => {
                let index = open.pop().unwrap_or_default();
                nodes[index].end = (offset + pos.pos()) as u32;
                nodes[index].size = (nodes.len() - index) as u32;
            }
        }
    }
    Ok(())
}

fn parse_contents(rule: Rule, text: &str, depth: usize) -> Result<Tokens<'_, Rule>, Failure> {
    if depth == MAX_NESTING {
        return Err(Failure::TooDeep);
    }
    match Grammar::parse(rule, text).map_err(|error| error.variant) {
        Ok(pairs) => Ok(pairs.tokens()),
        Err(ErrorVariant::ParsingError { .. }) => Err(Failure::Mistake),
        Err(_) => Err(Failure::TooDeep),
    }
}

struct Tree<'a> {
    text: &'a str,
    nodes: Vec<Node>,
}

/// A rule, and the text that it matched.
#[derive(Clone)]
pub struct Pair<'a> {
    tree: Rc<Tree<'a>>,
    index: u32,
    node: Node,
}

impl<'a> Pair<'a> {
    #[inline]
    pub fn as_rule(&self) -> Rule {
        self.node.rule
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.node.start as usize..self.node.end as usize
    }

    #[inline]
    pub fn as_str(&self) -> &'a str {
        &self.tree.text[self.range()]
    }

    /// The whole text that the pair's offsets count in.
    pub fn get_input(&self) -> &'a str {
        self.tree.text
    }

    #[inline]
    pub fn into_inner(self) -> Pairs<'a> {
        Pairs {
            tree: self.tree,
            indexes: self.index + 1..self.index + self.node.size,
        }
    }
}

/// Sibling pairs.
#[derive(Clone)]
pub struct Pairs<'a> {
    tree: Rc<Tree<'a>>,
    /// The indexes of the pairs and of all their descendants.
    indexes: Range<u32>,
}

impl<'a> Pairs<'a> {
    pub fn new(text: &'a str, nodes: Vec<Node>) -> Self {
        Self {
            indexes: 0..nodes.len() as u32,
            tree: Rc::new(Tree { text, nodes }),
        }
    }

    #[inline]
    fn pair(&self, index: u32) -> Pair<'a> {
        Pair {
            tree: self.tree.clone(),
            index,
            node: self.tree.nodes[index as usize],
        }
    }

    #[inline]
    pub fn peek(&self) -> Option<Pair<'a>> {
        (!self.is_empty()).then(|| self.pair(self.indexes.start))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.indexes.is_empty()
    }

    pub fn len(&self) -> usize {
        self.clone().count()
    }

    /// These pairs and all that they hold, each before its children.
    pub fn flatten(self) -> impl Iterator<Item = Pair<'a>> {
        self.indexes.clone().map(move |index| self.pair(index))
    }
}

impl<'a> Iterator for Pairs<'a> {
    type Item = Pair<'a>;

    #[inline]
    fn next(&mut self) -> Option<Pair<'a>> {
        self.peek()
            .inspect(|pair| self.indexes.start += pair.node.size)
    }
}

impl<'a> DoubleEndedIterator for Pairs<'a> {
    fn next_back(&mut self) -> Option<Pair<'a>> {
        self.clone()
            .last()
            .inspect(|pair| self.indexes.end = pair.index)
    }
}
