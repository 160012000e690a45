//! The many ways to write the same XML.

use super::{Encoding, Site, Style};

pub(super) type Attributes = Vec<(String, String)>;

pub(super) struct Xml {
    pub(super) style: Style,
    /// What the names of the syntax's own elements start with: nothing, or a prefix and a colon.
    pub(super) prefix: String,
}

impl Xml {
    pub(super) fn new(mut style: Style, prefix_rate: usize) -> Self {
        let prefix = style
            .random
            .chance(prefix_rate)
            .then(|| style.random.new_word() + ":");
        Self {
            style,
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
        if let Some(fault) = &mut self.style.fault {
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
        let newline = self.style.newline;
        let lines = parts
            .iter()
            .map(|part| format!("{newline}{part}"))
            .chain([newline.to_owned()]);
        let root = self.any_element(root, attributes, lines.collect());
        let text = format!(
            "{}{root}{}{newline}",
            self.gap(),
            self.style.fault_in(Site::End).unwrap_or_default()
        );
        let choices = [
            Encoding::Utf8,
            Encoding::Utf8,
            Encoding::Utf8,
            Encoding::Utf8WithBom,
            Encoding::Utf16,
        ];
        let encoding = self.style.encoding(&text, &choices);
        if encoding == Encoding::Latin1 || self.style.random.chance(60) {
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
        self.style.random.shuffle(&mut attributes);
        let mut tag = format!("<{name}");
        for (name, value) in attributes {
            let quote = self.style.random.pick(&['"', '"', '"', '\'']);
            let value: String = value
                .chars()
                .map(|c| self.character(c, c == quote))
                .collect();
            tag += &format!(" {name}={quote}{value}{quote}");
        }
        if content.is_empty() && self.style.random.chance(85) {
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
                !piece.contains(['\r', ']']) && (piece.is_ascii() || !self.style.is_narrow);
            if fits_a_section && self.style.random.chance(self.style.escapes) {
                content += &format!("<![CDATA[{piece}]]>");
            } else {
                content.extend(piece.chars().map(|c| self.character(c, false)));
            }
            content.extend(
                self.style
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
        match (
            entity,
            must_escape || c == '\r' || self.style.wants_escape(c),
        ) {
            (_, true) if self.style.random.chance(50) => format!("&#{};", u32::from(c)),
            (_, true) => format!("&#x{};", self.style.hex(c, 1)),
            (Some(entity), _) => entity.to_owned(),
            // A parser makes a line feed of any line end.
            _ if c == '\n' => self.style.newline.to_owned(),
            _ => c.to_string(),
        }
    }

    fn gap(&mut self) -> String {
        match self.style.comment() {
            Some("") => format!("{}\t<?note any?> ", self.style.newline),
            Some(comment) => format!(" <!-- {comment} --> "),
            None => String::new(),
        }
    }
}

pub(super) fn attribute(name: &str, value: &str) -> Attributes {
    vec![(name.to_owned(), value.to_owned())]
}
