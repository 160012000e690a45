//! The many ways to write the same XML.

use super::{Encoding, Pen, Place};

pub(super) type Attributes = Vec<(String, String)>;

pub(super) struct Xml {
    pub(super) pen: Pen,
    /// What the names of the syntax's own elements start with: nothing, or a prefix and a colon.
    pub(super) prefix: String,
}

impl Xml {
    pub(super) fn new(mut pen: Pen, prefix_rate: usize) -> Self {
        let prefix = pen
            .random
            .chance(prefix_rate)
            .then(|| pen.random.new_word() + ":");
        Self {
            pen,
            prefix: prefix.unwrap_or_default(),
        }
    }

    /// The declaration of the syntax's own namespace.
    pub(super) fn namespace(&self, iri: &str) -> (String, String) {
        let name = format!("xmlns:{}", self.prefix);
        (name.trim_end_matches(':').to_owned(), iri.to_owned())
    }

    /// Gives the elements of a fault the prefix that they need to be the syntax's own.
    pub(super) fn qualify_fault(&mut self) {
        if let Some(fault) = &mut self.pen.fault {
            let prefix = &self.prefix;
            let tags = fault.text.replace('<', &format!("<{prefix}"));
            fault.text = tags.replace(&format!("<{prefix}/"), &format!("</{prefix}"));
        }
    }

    /// The document whose root has `parts` as its children, a line each.
    pub(super) fn document(
        mut self,
        root: &str,
        attributes: Attributes,
        parts: Vec<String>,
    ) -> Vec<u8> {
        let newline = self.pen.newline;
        let lines = parts
            .iter()
            .map(|part| format!("{newline}{part}"))
            .chain([newline.to_owned()]);
        let root = self.any_element(root, attributes, lines.collect());
        let text = format!(
            "{}{root}{}{newline}",
            self.gap(),
            self.pen.fault_in(Place::End).unwrap_or_default()
        );
        let choices = [
            Encoding::Utf8,
            Encoding::Utf8,
            Encoding::Utf8,
            Encoding::Utf8WithBom,
            Encoding::Utf16,
        ];
        let encoding = self.pen.encoding(&text, &choices);
        if encoding == Encoding::Latin1 || self.pen.random.chance(60) {
            let name = encoding.name();
            return encoding.encode(&format!(
                "<?xml version=\"1.0\" encoding=\"{name}\"?>{newline}{text}"
            ));
        }
        encoding.encode(&text)
    }

    pub(super) fn own(&self, name: &str) -> String {
        [&self.prefix, name].concat()
    }

    /// One of the syntax's own elements.
    pub(super) fn element(
        &mut self,
        name: &str,
        attributes: Attributes,
        children: Vec<String>,
    ) -> String {
        self.any_element(&self.own(name), attributes, children)
    }

    /// An element around `children`, or none if there are none.
    pub(super) fn wrapper(&mut self, name: &str, children: Vec<String>) -> Option<String> {
        (!children.is_empty()).then(|| self.element(name, Vec::new(), children))
    }

    pub(super) fn any_element(
        &mut self,
        name: &str,
        attributes: Attributes,
        children: Vec<String>,
    ) -> String {
        let content: String = children.iter().map(|child| self.gap() + child).collect();
        self.tags(name, attributes, &content)
    }

    pub(super) fn text_element(
        &mut self,
        name: &str,
        attributes: Attributes,
        text: &str,
    ) -> String {
        let content = self.text(text);
        self.tags(name, attributes, &content)
    }

    fn tags(&mut self, name: &str, mut attributes: Attributes, content: &str) -> String {
        self.pen.random.shuffle(&mut attributes);
        let mut tag = format!("<{name}");
        for (name, value) in attributes {
            let quote = self.pen.random.pick(&['"', '"', '"', '\'']);
            let value: String = value
                .chars()
                .map(|c| self.character(c, c == quote))
                .collect();
            tag += &format!(" {name}={quote}{value}{quote}");
        }
        if content.is_empty() && self.pen.random.chance(85) {
            tag + "/>"
        } else {
            format!("{tag}>{content}</{name}>")
        }
    }

    /// Text in pieces, between which a parser may have to join sections and skip comments.
    fn text(&mut self, text: &str) -> String {
        let mut content = String::new();
        for piece in text.split_inclusive(' ') {
            let fits_a_section =
                !piece.contains(['\r', ']']) && (piece.is_ascii() || !self.pen.is_narrow);
            if fits_a_section && self.pen.random.chance(self.pen.escapes) {
                content += &format!("<![CDATA[{piece}]]>");
            } else {
                content.extend(piece.chars().map(|c| self.character(c, false)));
            }
            content.extend(
                self.pen
                    .comment()
                    .map(|comment| format!("<!-- {comment} -->")),
            );
        }
        content
    }

    fn character(&mut self, c: char, must_escape: bool) -> String {
        let entity = match c {
            '&' => Some("&amp;"),
            '<' => Some("&lt;"),
            '>' => Some("&gt;"),
            _ => None,
        };
        match (entity, must_escape || c == '\r' || self.pen.wants_escape(c)) {
            (_, true) if self.pen.random.chance(50) => format!("&#{};", u32::from(c)),
            (_, true) => format!("&#x{};", self.pen.hex(c, 1)),
            (Some(entity), _) => entity.to_owned(),
            // A parser makes a line feed of any line end.
            _ if c == '\n' => self.pen.newline.to_owned(),
            _ => c.to_string(),
        }
    }

    fn gap(&mut self) -> String {
        match self.pen.comment() {
            Some("") => format!("{}\t<?note any?> ", self.pen.newline),
            Some(comment) => format!(" <!-- {comment} --> "),
            None => String::new(),
        }
    }
}

pub(super) fn attribute(name: &str, value: &str) -> Attributes {
    vec![(name.to_owned(), value.to_owned())]
}
