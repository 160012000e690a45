//! The bytes of a sorted map. Every tag that ends a line in CXTM ends a line here.

use super::Fault;
use super::model::{IDENTITIES, Map, Meta, Statement, StatementKind, Topic};
use super::order::{roles_played, sorted_locators};
use super::text::{Text, escape};

pub fn write(map: &Map, text: Text) -> String {
    let mut out = Writer {
        lines: String::new(),
        text,
    };
    out.line(&format!("<topicMap{}>", reifier(&map.meta)));
    out.locators("itemIdentifiers", &map.meta.item_identifiers);
    for (&number, topic) in &map.topics {
        out.topic(map, number, topic);
    }
    out.statements(&map.associations, None);
    out.line("</topicMap>");
    out.lines
}

struct Writer<'a> {
    lines: String,
    text: Text<'a>,
}

impl Writer<'_> {
    fn topic(&mut self, map: &Map, number: usize, topic: &Topic) {
        self.line(&format!("<topic number=\"{number}\">"));
        for (element, identity) in ["subjectIdentifiers", "subjectLocators", "itemIdentifiers"]
            .into_iter()
            .zip(IDENTITIES)
        {
            self.locators(element, topic.locators(identity));
        }
        self.statements(&topic.names, None);
        self.statements(&topic.occurrences, None);
        for (association, role) in roles_played(map, number, self.text.fault) {
            self.line(&format!(
                "<rolePlayed ref=\"association.{association}.role.{role}\"></rolePlayed>"
            ));
        }
        self.line("</topic>");
    }

    fn statements(&mut self, siblings: &[Statement], parent: Option<&Statement>) {
        for (statement, number) in siblings.iter().zip(1..) {
            let element = statement.kind.element();
            self.line(&format!(
                "<{element} number=\"{number}\"{}>",
                reifier(&statement.meta)
            ));
            self.properties(statement, parent);
            self.locators("itemIdentifiers", &statement.meta.item_identifiers);
            self.line(&format!("</{element}>"));
        }
    }

    fn properties(&mut self, statement: &Statement, parent: Option<&Statement>) {
        let kind = statement.kind;
        if matches!(
            kind,
            StatementKind::Name | StatementKind::Variant | StatementKind::Occurrence
        ) {
            self.leaf("value", &self.text.value(statement));
        }
        if matches!(kind, StatementKind::Variant | StatementKind::Occurrence) {
            self.leaf("datatype", &self.text.string(&statement.datatype));
        }
        self.references("player", statement.player);
        self.references("type", statement.r#type);
        if kind == StatementKind::Association {
            self.statements(&statement.children, Some(statement));
            self.scope(statement, parent);
        } else {
            self.scope(statement, parent);
            self.statements(&statement.children, Some(statement));
        }
    }

    fn scope(&mut self, statement: &Statement, parent: Option<&Statement>) {
        let mut themes = statement.scope.clone();
        if self.text.fault != Fault::ThemesWrittenUnsorted {
            themes.sort_unstable();
        }
        if let (Some(name), Fault::VariantScopeOmitsThemesOfName) = (parent, self.text.fault) {
            themes.retain(|theme| !name.scope.contains(theme));
        }
        if !themes.is_empty() {
            self.line("<scope>");
            self.references("scopingTopic", themes);
            self.line("</scope>");
        }
    }

    fn locators(&mut self, element: &str, locators: &[String]) {
        if !locators.is_empty() {
            self.line(&format!("<{element}>"));
            for locator in sorted_locators(locators, self.text) {
                self.leaf("locator", &locator);
            }
            self.line(&format!("</{element}>"));
        }
    }

    fn references(&mut self, element: &str, topics: impl IntoIterator<Item = usize>) {
        for topic in topics {
            self.line(&format!("<{element} topicref=\"{topic}\"></{element}>"));
        }
    }

    fn leaf(&mut self, element: &str, content: &str) {
        self.line(&format!(
            "<{element}>{}</{element}>",
            escape(content, self.text.fault)
        ));
    }

    fn line(&mut self, line: &str) {
        self.lines.push_str(line);
        self.lines.push('\n');
    }
}

fn reifier(meta: &Meta) -> String {
    meta.reifiers
        .first()
        .map(|topic| format!(" reifier=\"{topic}\""))
        .unwrap_or_default()
}
