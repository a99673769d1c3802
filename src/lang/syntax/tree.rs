//! What pest has matched, as one flat list of nodes. It is read as pest's own pairs are, but costs less to walk, and can
//! be filled from lines that were parsed before.

use std::ops::Range;
use std::rc::Rc;

use pest::Parser;

use super::grammar::{Grammar, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    pub rule: Rule,
    /// Byte offsets in the text.
    pub start: u32,
    pub end: u32,
    /// How many nodes it has, itself included. Its children follow it in the list.
    pub size: u32,
}

/// `None` if the text nests too deeply for pest.
pub fn parse_whole(rule: Rule, text: &str) -> Option<Vec<Node>> {
    let (mut nodes, mut open) = (Vec::new(), Vec::new());
    for token in Grammar::parse(rule, text).ok()?.tokens() {
        match token {
            pest::Token::Start { rule, pos } => {
                open.push(nodes.len());
                nodes.push(Node {
                    rule,
                    start: pos.pos() as u32,
                    end: 0,
                    size: 0,
                });
            }
            pest::Token::End {
                rule: Rule::EOI, ..
            } => nodes.truncate(open.pop().unwrap_or_default()),
            pest::Token::End { pos, .. } => {
                let at = open.pop().unwrap_or_default();
                (nodes[at].end, nodes[at].size) = (pos.pos() as u32, (nodes.len() - at) as u32);
            }
        }
    }
    Some(nodes)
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

    /// The whole text that its offsets count in.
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

/// Pairs that lie side by side.
#[derive(Clone)]
pub struct Pairs<'a> {
    tree: Rc<Tree<'a>>,
    /// Of those pairs, and of all that they hold.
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
