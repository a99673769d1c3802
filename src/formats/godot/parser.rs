//! Parses the syntax that `.tscn` and `.tres` files share: headings in brackets, each followed by
//! lines of `name = value`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::value::{HasProperties, Value};
use crate::lang::diagnostic::Source;
use crate::lang::import::{Allowance, Fault, Location};

const MAX_DEPTH: usize = 100;
const LETTER_STEPS: u64 = 6;
/// About what a value takes, with its name and its place in a table.
const VALUE_BYTES: u64 = 96;
const SECTION_BYTES: u64 = 1024;

pub type Table = BTreeMap<Box<str>, Value>;

impl HasProperties for Table {
    fn get(&self, name: &str) -> Option<&Value> {
        BTreeMap::get(self, name)
    }
}

/// `[tag attribute=value]`, with the properties below it.
pub struct Section {
    pub tag: Box<str>,
    pub attributes: Table,
    pub properties: Table,
    /// Where the heading stands.
    pub range: Range<usize>,
}

pub fn sections(source: &Arc<Source>, allowance: &Allowance) -> Result<Vec<Section>, Fault> {
    allowance.work(LETTER_STEPS * source.text.len() as u64)?;
    let mut parser = Parser {
        source,
        offset: 0,
        allowance,
    };
    let mut sections = Vec::new();
    while parser.peek().is_some() {
        sections.push(parser.section()?);
    }
    Ok(sections)
}

struct Parser<'a> {
    source: &'a Arc<Source>,
    offset: usize,
    allowance: &'a Allowance<'a>,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.source.text[self.offset..]
    }

    /// Takes the bytes up to the first that `ends` accepts, which must be ASCII.
    fn take_until(&mut self, ends: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.bytes().position(ends).unwrap_or(rest.len());
        self.offset += length;
        &rest[..length]
    }

    /// The next byte that is neither white space nor in a comment.
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.source.text.as_bytes().get(self.offset)? {
                b';' => _ = self.take_until(is_line_end),
                byte if byte.is_ascii_whitespace() => self.offset += 1,
                byte => return Some(byte),
            }
        }
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.offset += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, byte: u8) -> Result<(), Fault> {
        if self.eat(byte) {
            return Ok(());
        }
        Err(self.unexpected(&format!("`{}`", char::from(byte))))
    }

    fn unexpected(&mut self, wanted: &str) -> Fault {
        let start = self.offset;
        let fault = if self.peek().is_none() {
            Fault::cut_off(format_args!("it ends where {wanted} should follow"))
        } else {
            Fault::damaged(format_args!("{wanted} should stand here"))
        };
        fault.at(Location::new(self.source, start..start + 1))
    }

    fn section(&mut self) -> Result<Section, Fault> {
        self.allowance.allocate(SECTION_BYTES)?;
        let start = self.offset;
        self.expect(b'[')?;
        let tag = self.word("a name")?.into();
        let mut attributes = Table::new();
        while !self.eat(b']') {
            let name = self.word("`]`")?;
            self.expect(b'=')?;
            attributes.insert(name.into(), self.value(0)?);
        }
        let range = start..self.offset;
        let mut properties = Table::new();
        while self.peek().is_some_and(|byte| byte != b'[') {
            let name = self.property_name()?;
            self.expect(b'=')?;
            properties.insert(name, self.value(0)?);
        }
        Ok(Section {
            tag,
            attributes,
            properties,
            range,
        })
    }

    fn property_name(&mut self) -> Result<Box<str>, Fault> {
        if self.peek() == Some(b'"') {
            return self.string();
        }
        if self.rest().starts_with("<<<<<<<") {
            let fault = Fault::new("it holds a merge conflict").help("resolve the conflict first");
            return Err(fault.at(Location::new(self.source, self.offset..self.offset + 7)));
        }
        let name = self.take_until(|byte| byte == b'=' || is_line_end(byte));
        Ok(name.trim_end().into())
    }

    /// A name or a number.
    fn word(&mut self, wanted: &str) -> Result<&'a str, Fault> {
        self.peek();
        let word = self.take_until(|byte| {
            byte.is_ascii()
                && !byte.is_ascii_alphanumeric()
                && !matches!(byte, b'_' | b'.' | b'+' | b'-' | b'#')
        });
        if word.is_empty() {
            return Err(self.unexpected(wanted));
        }
        Ok(word)
    }

    fn string(&mut self) -> Result<Box<str>, Fault> {
        self.expect(b'"')?;
        let mut text = String::new();
        loop {
            text += self.take_until(|byte| matches!(byte, b'"' | b'\\'));
            if self.rest().starts_with('\\') {
                self.offset += 1;
                text.extend(self.escaped());
            } else {
                self.expect(b'"')?;
                return Ok(text.into());
            }
        }
    }

    /// The character that the text after a backslash stands for.
    fn escaped(&mut self) -> Option<char> {
        let letter = self.rest().chars().next()?;
        self.offset += letter.len_utf8();
        let length = match letter {
            'n' => return Some('\n'),
            'r' => return Some('\r'),
            't' => return Some('\t'),
            'u' => 4,
            'U' => 6,
            other => return Some(other),
        };
        let code = u32::from_str_radix(self.rest().get(..length)?, 16).ok()?;
        self.offset += length;
        char::from_u32(code)
    }

    fn value(&mut self, depth: usize) -> Result<Value, Fault> {
        self.allowance.allocate(VALUE_BYTES)?;
        if depth > MAX_DEPTH {
            let fault = Fault::new(format!("its values nest more than {MAX_DEPTH} deep"));
            return Err(fault.at(Location::new(self.source, self.offset..self.offset + 1)));
        }
        if self.eat(b'&') || self.peek() == Some(b'"') {
            Ok(Value::Text(self.string()?))
        } else if self.eat(b'^') || self.eat(b'@') {
            Ok(Value::NodePath(self.string()?))
        } else if self.eat(b'[') {
            Ok(Value::List(self.values_until(b']', depth)?))
        } else if self.eat(b'{') {
            self.dictionary(depth)
        } else {
            self.word_or_call(depth)
        }
    }

    /// `Object(…)` parts its names from its values with a colon, which counts as a comma here.
    fn values_until(&mut self, end: u8, depth: usize) -> Result<Vec<Value>, Fault> {
        let mut values = Vec::new();
        while !self.eat(end) {
            values.push(self.value(depth + 1)?);
            if !self.eat(b',') && !self.eat(b':') {
                self.expect(end)?;
                break;
            }
        }
        Ok(values)
    }

    fn dictionary(&mut self, depth: usize) -> Result<Value, Fault> {
        let mut values = self.values_until(b'}', depth)?.into_iter();
        let entries = std::iter::from_fn(|| Some((values.next()?, values.next()?)));
        Ok(Value::Dictionary(entries.collect()))
    }

    fn word_or_call(&mut self, depth: usize) -> Result<Value, Fault> {
        let word = self.word("a value")?;
        // The types of a collection, as in `Array[int]([1, 2])`, say nothing that is needed.
        if matches!(word, "Array" | "Dictionary") && self.eat(b'[') {
            self.values_until(b']', depth)?;
        }
        if !self.eat(b'(') {
            return Ok(Value::Word(word.into()));
        }
        let is_reference = matches!(word, "ExtResource" | "SubResource");
        let starts_number = |byte: u8| byte.is_ascii_digit() || byte == b'-';
        if !is_reference && self.peek().is_some_and(starts_number) {
            return self.numbers();
        }
        let mut arguments = self.values_until(b')', depth)?;
        let first = arguments.first().and_then(Value::text);
        Ok(match (word, first) {
            ("ExtResource", Some(id)) => Value::ExtResource(id.into()),
            ("SubResource", Some(id)) => Value::SubResource(id.into()),
            ("NodePath", Some(path)) => Value::NodePath(path.into()),
            ("PackedByteArray", Some(letters)) => Value::Base64(letters.into()),
            ("Array" | "Dictionary", _) if arguments.len() == 1 => arguments.remove(0),
            _ => Value::List(arguments),
        })
    }

    fn numbers(&mut self) -> Result<Value, Fault> {
        let mut numbers = Vec::new();
        while !self.eat(b')') {
            let start = self.offset;
            let word = self.word("a number")?;
            let Some(number) = parse_number(word) else {
                self.offset = start;
                return Err(self.unexpected("a number"));
            };
            numbers.push(number);
            if !self.eat(b',') {
                self.expect(b')')?;
                break;
            }
        }
        self.allowance.allocate(size_of_val(&numbers[..]) as u64)?;
        Ok(Value::Numbers(numbers))
    }
}

fn parse_number(word: &str) -> Option<f64> {
    match word {
        "inf_neg" => Some(f64::NEG_INFINITY),
        _ => word.parse().ok(),
    }
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}
