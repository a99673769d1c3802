//! Writes XML in which any text stays text.

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};

use crate::lang::diagnostic::printable;

pub struct Xml(Writer<Vec<u8>>);

/// Puts stand-ins for the characters that XML forbids even when they are escaped.
fn allowed(text: &str) -> String {
    printable(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}

fn tag<'a>(name: &'a str, attributes: &[(&str, &dyn ToString)]) -> BytesStart<'a> {
    let mut tag = BytesStart::new(name);
    attributes
        .iter()
        .for_each(|(key, value)| tag.push_attribute((*key, allowed(&value.to_string()).as_str())));
    tag
}

impl Xml {
    pub fn new() -> Self {
        let mut xml = Self(Writer::new_with_indent(Vec::new(), ' ', 2));
        xml.write(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)));
        xml
    }

    fn write(&mut self, event: Event) {
        // Writing to memory cannot fail.
        let _ = self.0.write_event(event);
    }

    pub fn parent(
        &mut self,
        name: &str,
        attributes: &[(&str, &dyn ToString)],
        children: impl FnOnce(&mut Self),
    ) {
        self.write(Event::Start(tag(name, attributes)));
        children(self);
        self.write(Event::End(BytesEnd::new(name)));
    }

    pub fn leaf(&mut self, name: &str, attributes: &[(&str, &dyn ToString)], text: &str) {
        if text.is_empty() {
            return self.write(Event::Empty(tag(name, attributes)));
        }
        self.parent(name, attributes, |xml| {
            xml.write(Event::Text(BytesText::new(&allowed(text))))
        });
    }

    pub fn finish(self) -> Vec<u8> {
        let mut bytes = self.0.into_inner();
        bytes.push(b'\n');
        bytes
    }
}
