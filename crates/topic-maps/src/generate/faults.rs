//! The rules that invalid cases break.
//!
//! A fault is a few lines that go into an otherwise valid document. In them, `«broken|mended»` marks
//! the one place that breaks the rule, and `§a` to `§f` stand for new words. The mended version is
//! there for the test which shows that nothing else is wrong.

use super::random::Random;
use crate::syntax::Reason::{self, Encoding, Model, Reference};
use crate::syntax::Syntax::{self, Ctm, Jtm, Jtm11, Ltm, TmXml, Xtm1, Xtm2, Xtm21};
use Site::{Associations, Directives, End, Topics};

pub(super) struct Rule {
    pub(super) name: &'static str,
    pub(super) statement: &'static str,
    pub(super) reason: Reason,
    pub(super) tags: &'static str,
    pub(super) spec: &'static str,
    faults: &'static [(&'static [Syntax], Site, &'static str)],
}

pub(super) struct Fault {
    pub(super) place: Site,
    pub(super) text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Site {
    /// In place of the document's version number.
    Version,
    /// After LTM's other directives.
    Directives,
    /// Anywhere among the topics.
    Topics,
    /// Anywhere among JTM's associations.
    Associations,
    /// Last, where nothing can close what the fault leaves open.
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Version {
    Broken,
    #[cfg(test)]
    Mended,
}

/// Stands for a byte that no UTF-8 text holds.
pub(super) const NOT_UTF8: char = '¤';

pub(super) fn rules(syntax: Syntax) -> impl Iterator<Item = &'static Rule> {
    RULES
        .iter()
        .filter(move |rule| rule.pattern(syntax).is_some())
}

impl Rule {
    pub(super) fn fault(&self, syntax: Syntax, version: Version, random: &mut Random) -> Fault {
        let (place, pattern) = self
            .pattern(syntax)
            .expect("the rule is one of this syntax");
        let parts: Vec<_> = pattern.split(['«', '|', '»']).collect();
        let mut text = [parts[0], parts[1 + version as usize], parts[3]].concat();
        for letter in 'a'..='f' {
            text = text.replace(&format!("§{letter}"), &random.new_word());
        }
        Fault { place, text }
    }

    fn pattern(&self, syntax: Syntax) -> Option<(Site, &'static str)> {
        let &(_, place, pattern) = self.faults.iter().find(|fault| fault.0.contains(&syntax))?;
        Some((place, pattern))
    }
}

const SYNTAX: Reason = Reason::Syntax;
const JTM: &[Syntax] = &[Jtm, Jtm11];
const XTM2: &[Syntax] = &[Xtm2, Xtm21];
const XTM: &[Syntax] = &[Xtm1, Xtm2, Xtm21];

#[rustfmt::skip]
const RULES: &[Rule] = &[
    Rule { name: "one-reified-item", statement: "a topic reifies one item at most",
        reason: Model, tags: "reification", spec: "TMDM: constraints", faults: &[
        (&[Ctm], Topics, r#"§a - "§b" ~ §c; - "§d" ~ «§c|§e» ."#),
        (&[Ltm], Topics, r#"[§a = "§b" ~ §c = "§d" ~ «§c|§e»]"#),
        (XTM2, Topics, "<topic id='§a'><name reifier='#§c'><value>§b</value></name><name reifier='#«§c|§e»'><value>§d</value></name></topic>"),
        (JTM, Topics, r##"{"item_identifiers": ["#§a"], "names": [{"value": "§b", "reifier": "ii:#§c"}, {"value": "§d", "reifier": "ii:#«§c|§e»"}]}"##),
        (&[TmXml], Topics, "<tm:topic id='§a'><§f reifier='§c'>§b</§f><§f reifier='«§c|§e»'>§d</§f></tm:topic>"),
    ]},
    Rule { name: "reifiers-stay-apart", statement: "topics that reify different items cannot merge",
        reason: Model, tags: "merge reification", spec: "TMDM: constraints", faults: &[
        (&[Ctm], Topics, r#"§a - "x" ~ §b; - "y" ~ §c . §b <urn:example:§d> . §c <urn:example:«§d|§e»> ."#),
        (XTM2, Topics, "<topic id='§a'><name reifier='#§b'><value>x</value></name><name reifier='#§c'><value>y</value></name></topic><topic id='§b'><itemIdentity href='#«§c|§d»'/></topic>"),
        (JTM, Topics, r##"{"item_identifiers": ["#§a"], "names": [{"value": "x", "reifier": "ii:#§b"}, {"value": "y", "reifier": "ii:#§c"}]}, {"item_identifiers": ["#§b", "#«§c|§d»"]}"##),
    ]},
    Rule { name: "variant-adds-theme", statement: "a variant has a theme that its name lacks",
        reason: Model, tags: "scope variant", spec: "TMDM: variants", faults: &[
        (&[Ctm], Topics, r#"§a - "§b" @§c, §d ("§e" @«§c|§f») ."#),
        (&[Ltm], Topics, r#"[§a = "§b" / §c §d ("§e" / «§c|§f»)]"#),
        (&[Xtm1], Topics, "<topic id='§a'><baseName><scope><topicRef xlink:href='#§c'/></scope><baseNameString>§b</baseNameString><variant><parameters><topicRef xlink:href='#«§c|§f»'/></parameters><variantName><resourceData>§e</resourceData></variantName></variant></baseName></topic>"),
        (XTM2, Topics, "<topic id='§a'><name><scope><topicRef href='#§c'/></scope><value>§b</value><variant><scope><topicRef href='#«§c|§f»'/></scope><resourceData>§e</resourceData></variant></name></topic>"),
        (JTM, Topics, r##"{"item_identifiers": ["#§a"], "names": [{"value": "§b", "scope": ["ii:#§c"], "variants": [{"value": "§e", "scope": ["ii:#«§c|§f»"]}]}]}"##),
        (&[TmXml], Topics, "<tm:topic id='§a'><§d scope='§c'><tm:value>§b</tm:value><tm:variant scope='«§c|§f»'>§e</tm:variant></§d></tm:topic>"),
    ]},
    Rule { name: "unique-item-identifier", statement: "different items cannot share an item identifier",
        reason: Model, tags: "identity", spec: "TMDM: item identifiers", faults: &[
        (XTM2, Topics, "<topic id='§a'><name><itemIdentity href='#§b'/><value>§c</value></name><name><itemIdentity href='#«§b|§e»'/><value>§d</value></name></topic>"),
        (JTM, Topics, r##"{"item_identifiers": ["#§a"], "names": [{"value": "§c", "item_identifiers": ["#«§a|§b»"]}]}"##),
    ]},
    Rule { name: "topic-has-identity", statement: "a topic has an identifier",
        reason: SYNTAX, tags: "identity structure", spec: "TMDM: constraints", faults: &[
        (&[Xtm1], Topics, "<topic«| id='§a'»><baseName><baseNameString>§b</baseNameString></baseName></topic>"),
        (XTM2, Topics, "<topic«| id='§a'»><name><value>§b</value></name></topic>"),
        (JTM, Topics, r#"{«|"subject_locators": ["urn:example:§a"], »"names": [{"value": "§b"}]}"#),
        (&[TmXml], Topics, "<§c«| id='§a'»><§d>§b</§d></§c>"),
    ]},
    Rule { name: "association-has-role", statement: "an association has a role",
        reason: SYNTAX, tags: "association structure", spec: "TMDM: associations", faults: &[
        (&[Ltm], Topics, "§a(«|§b : §c»)"),
        (&[Xtm1], Topics, "<association><instanceOf><topicRef xlink:href='#§a'/></instanceOf>«|<member><roleSpec><topicRef xlink:href='#§b'/></roleSpec><topicRef xlink:href='#§c'/></member>»</association>"),
        (XTM2, Topics, "<association><type><topicRef href='#§a'/></type>«|<role><type><topicRef href='#§b'/></type><topicRef href='#§c'/></role>»</association>"),
        (JTM, Associations, r#"{"type": "ii:#§a", "roles": [«|{"type": "ii:#§b", "player": "ii:#§c"}»]}"#),
    ]},
    Rule { name: "role-has-player", statement: "a role has a player",
        reason: SYNTAX, tags: "association structure", spec: "TMDM: associations", faults: &[
        (&[Ctm], Topics, "§a(§b: §c, §d: «|§e»)"),
        (XTM2, Topics, "<association><type><topicRef href='#§a'/></type><role><type><topicRef href='#§b'/></type>«|<topicRef href='#§c'/>»</role></association>"),
        (JTM, Associations, r#"{"type": "ii:#§a", "roles": [{"type": "ii:#§b"«|, "player": "ii:#§c"»}]}"#),
        (&[TmXml], Topics, "<tm:topic id='§a'><§b role='§c' otherrole='§d'«| topicref='§e'»/></tm:topic>"),
    ]},
    Rule { name: "occurrence-has-type", statement: "an occurrence has a type",
        reason: SYNTAX, tags: "occurrence structure", spec: "TMDM: occurrences", faults: &[
        (&[Ltm], Topics, "{§a, «|§b, »[[§c]]}"),
        (XTM2, Topics, "<topic id='§a'><occurrence>«|<type><topicRef href='#§b'/></type>»<resourceData>§c</resourceData></occurrence></topic>"),
        (JTM, Topics, r##"{"item_identifiers": ["#§a"], "occurrences": [{«|"type": "ii:#§b", »"value": "§c"}]}"##),
    ]},
    Rule { name: "variant-has-scope", statement: "a variant states a scope",
        reason: SYNTAX, tags: "structure variant", spec: "TMDM: variants", faults: &[
        (&[Ctm], Topics, r#"§a - "§b" ("§c"«| @§d») ."#),
        (&[Ltm], Topics, r#"[§a = "§b" ("§c"«| / §d»)]"#),
        (&[Xtm1], Topics, "<topic id='§a'><baseName><baseNameString>§b</baseNameString><variant>«|<parameters><topicRef xlink:href='#§d'/></parameters>»<variantName><resourceData>§c</resourceData></variantName></variant></baseName></topic>"),
        (XTM2, Topics, "<topic id='§a'><name><value>§b</value><variant>«|<scope><topicRef href='#§d'/></scope>»<resourceData>§c</resourceData></variant></name></topic>"),
        (JTM, Topics, r##"{"item_identifiers": ["#§a"], "names": [{"value": "§b", "variants": [{"value": "§c"«|, "scope": ["ii:#§d"]»}]}]}"##),
        (&[TmXml], Topics, "<tm:topic id='§a'><§e><tm:value>§b</tm:value><tm:variant«| scope='§d'»>§c</tm:variant></§e></tm:topic>"),
    ]},
    Rule { name: "known-version", statement: "the version is one that exists",
        reason: SYNTAX, tags: "directive", spec: "CTM, XTM 2, JTM: versions", faults: &[
        (&[Ctm, Jtm], Site::Version, "«3.0|1.0»"),
        (&[Jtm11], Site::Version, "«1.2|1.1»"),
        (XTM2, Site::Version, "«2.2|2.1»"),
    ]},
    Rule { name: "valid-utf-8", statement: "a UTF-8 document holds only UTF-8",
        reason: Encoding, tags: "encoding", spec: "Unicode: UTF-8", faults: &[
        (&[Ctm], Topics, r#"§a - "§b«¤|»" ."#),
        (&[Xtm1], Topics, "<topic id='§a'><baseName><baseNameString>§b«¤|»</baseNameString></baseName></topic>"),
        (XTM2, Topics, "<topic id='§a'><name><value>§b«¤|»</value></name></topic>"),
        (JTM, Topics, r##"{"item_identifiers": ["#§a"], "names": [{"value": "§b«¤|»"}]}"##),
        (&[TmXml], Topics, "<tm:topic id='§a'><§c>§b«¤|»</§c></tm:topic>"),
    ]},
    Rule { name: "declared-prefix", statement: "a prefix is declared before it is used",
        reason: Reference, tags: "prefix", spec: "CTM, LTM, JTM 1.1, TM/XML: prefixes", faults: &[
        (&[Ctm], Topics, "%prefix «§a|§b» <http://example.org/> §c isa §b:§d ."),
        (&[Ltm], Directives, r#"#PREFIX «§a|§b» @"http://example.org/" [§c : §b:§d]"#),
        (&[Jtm11], Topics, r#"{"subject_identifiers": ["[«§a|xsd»:§b]"]}"#),
        (&[TmXml], Topics, "<tm:topic id='§a' xmlns:«§e|§b»='http://example.org/'><§c scope='§b:§d'>§f</§c></tm:topic>"),
    ]},
    Rule { name: "prefix-bound-once", statement: "a prefix is not bound to a second IRI",
        reason: Reference, tags: "prefix", spec: "CTM, LTM: prefixes", faults: &[
        (&[Ctm], Topics, "%prefix §a <http://example.org/§b/> %prefix «§a|§d» <http://example.org/§c/>"),
        (&[Ltm], Directives, r#"#PREFIX §a @"http://example.org/§b/" #PREFIX «§a|§d» @"http://example.org/§c/""#),
    ]},
    Rule { name: "closed-string", statement: "a string is closed",
        reason: SYNTAX, tags: "literal", spec: "CTM, LTM: strings", faults: &[
        (&[Ctm], End, r#"§a - "§b«|"» ."#),
        (&[Ltm], End, "{§a, §b, [[§c]«|]»}"),
    ]},
    Rule { name: "closed-comment", statement: "a comment is closed",
        reason: SYNTAX, tags: "comment", spec: "CTM, LTM: comments", faults: &[
        (&[Ctm], End, "#( §a #( §b )#\n §c«| )#»"),
        (&[Ltm], End, "/* §a *«|/»"),
    ]},
    Rule { name: "known-escape", statement: "a backslash starts one of the defined escapes",
        reason: SYNTAX, tags: "escape", spec: "CTM, JSON: strings", faults: &[
        (&[Ctm], Topics, r#"§a - "§b\«q|n»" ."#),
        (JTM, Topics, r##"{"item_identifiers": ["#§a"], "names": [{"value": "§b\«q|n»"}]}"##),
    ]},
    Rule { name: "nothing-after-document", statement: "no text follows the document",
        reason: SYNTAX, tags: "structure", spec: "XML 1.0, JSON: documents", faults: &[
        (&[Xtm1, Xtm2, Xtm21, TmXml, Jtm, Jtm11], End, " «§a|»"),
    ]},

    Rule { name: "block-ends-in-dot", statement: "a topic block ends in a dot",
        reason: SYNTAX, tags: "structure", spec: "CTM: topics", faults: &[(&[Ctm], End, r#"§a - "§b"«| .»"#)]},
    Rule { name: "map-reifier-first", statement: "only directives come before the map's reifier",
        reason: SYNTAX, tags: "reification structure", spec: "CTM: reification", faults: &[(&[Ctm], Topics, "§a . «~ §b|§b .»")]},
    Rule { name: "real-month", statement: "a month is from 01 to 12",
        reason: SYNTAX, tags: "literal", spec: "CTM: literals", faults: &[(&[Ctm], Topics, "§a §b: 1984-«13|12»-07 .")]},
    Rule { name: "defined-template", statement: "a call matches a template's name and number of parameters",
        reason: Reference, tags: "template", spec: "CTM: templates", faults: &[
        (&[Ctm], Topics, "def §a($x, $y) $x isa $y . end §a(§b«|, §c»)")]},
    Rule { name: "template-defined-once", statement: "a template is not defined twice with as many parameters",
        reason: Reference, tags: "template", spec: "CTM: templates", faults: &[
        (&[Ctm], Topics, "def §a($x) $x isa §b . end def §a($y«|, $z») $y isa §c . end")]},
    Rule { name: "variable-in-template", statement: "a variable stands only in a template",
        reason: Reference, tags: "template", spec: "CTM: templates", faults: &[(&[Ctm], Topics, "§a isa «$|»§b .")]},
    Rule { name: "literal-is-no-topic", statement: "a string argument cannot be used as a topic",
        reason: Reference, tags: "template", spec: "CTM: templates", faults: &[
        (&[Ctm], Topics, r#"def §a($x) §b isa $x . end §a(«"§c"|§c»)"#)]},

    Rule { name: "one-subject-locator", statement: "a topic's brackets hold one subject locator at most",
        reason: SYNTAX, tags: "identity structure", spec: "LTM: topics", faults: &[
        (&[Ltm], Topics, r#"[§a %"http://example.org/§b" «%|@»"http://example.org/§c"]"#)]},
    Rule { name: "scope-after-name", statement: "a name's themes come after its string",
        reason: SYNTAX, tags: "name scope", spec: "LTM: names", faults: &[(&[Ltm], Topics, r#"[§a = «/ §b "§c"|"§c" / §b»]"#)]},
    Rule { name: "one-base", statement: "a file has one base directive at most",
        reason: SYNTAX, tags: "base directive", spec: "LTM: BASEURI", faults: &[
        (&[Ltm], Directives, r#"#BASEURI "http://example.org/§a"« #BASEURI "http://example.org/§b"|»"#)]},

    Rule { name: "matching-end-tag", statement: "an end tag matches its start tag",
        reason: SYNTAX, tags: "xml", spec: "XML 1.0: text and markup", faults: &[
        (XTM, Topics, "<topic id='§a'></«§b|topic»>"),
        (&[TmXml], Topics, "<§c id='§a'></«§b|§c»>"),
    ]},
    Rule { name: "declared-entity", statement: "an entity is declared",
        reason: SYNTAX, tags: "entity xml", spec: "XML 1.0: entities and the document type", faults: &[
        (&[Xtm1], Topics, "<topic id='§a'><baseName><baseNameString>&«§b|amp»;</baseNameString></baseName></topic>"),
        (XTM2, Topics, "<topic id='§a'><name><value>&«§b|amp»;</value></name></topic>"),
        (&[TmXml], Topics, "<tm:topic id='§a'><§c>&«§b|amp»;</§c></tm:topic>"),
    ]},
    Rule { name: "legal-character", statement: "a character reference names a character that XML allows",
        reason: SYNTAX, tags: "escape xml", spec: "XML 1.0: text and markup", faults: &[
        (&[Xtm1], Topics, "<topic id='§a'><baseName><baseNameString>§b&#«8|9»;</baseNameString></baseName></topic>"),
        (XTM2, Topics, "<topic id='§a'><name><value>§b&#«8|9»;</value></name></topic>"),
        (&[TmXml], Topics, "<tm:topic id='§a'><§c>§b&#«8|9»;</§c></tm:topic>"),
    ]},
    Rule { name: "untyped-base-name", statement: "a base name has no type",
        reason: SYNTAX, tags: "name structure", spec: "XTM 1.0: names", faults: &[
        (&[Xtm1], Topics, "<topic id='§a'><baseName>«<instanceOf><topicRef xlink:href='#§b'/></instanceOf>|»<baseNameString>§c</baseNameString></baseName></topic>")]},
    Rule { name: "id-is-a-name", statement: "an id is an XML name",
        reason: SYNTAX, tags: "identity", spec: "XTM 2.0: topic and topicRef", faults: &[(XTM2, Topics, "<topic id='«7|»§a'/>")]},
    Rule { name: "topic-ref-has-fragment", statement: "in XTM 2.0 a topicRef has a fragment",
        reason: SYNTAX, tags: "locator", spec: "XTM 2.0: topic and topicRef", faults: &[
        (&[Xtm2], Topics, "<topic id='§a'><instanceOf><topicRef href='http://example.org/map«/|#»§b'/></instanceOf></topic>")]},
    Rule { name: "no-later-feature", statement: "a document uses nothing that came after its version",
        reason: SYNTAX, tags: "directive structure", spec: "XTM 2.1, JTM 1.1: versions", faults: &[
        (&[Xtm2], Topics, "<topic id='§a'><instanceOf><«subjectIdentifierRef|topicRef» href='http://example.org/map#§b'/></instanceOf></topic>"),
        (&[Jtm], Topics, r##"{"item_identifiers": ["#§a"]«, "instance_of": ["ii:#§b"]|»}"##),
    ]},
    Rule { name: "one-reifier-form", statement: "an item has a reifier attribute or a reifier element, not both",
        reason: SYNTAX, tags: "reification structure", spec: "XTM 2.1: reifier", faults: &[
        (&[Xtm21], Topics, "<topic id='§a'><name« reifier='#§b'|»><reifier><topicRef href='#§b'/></reifier><value>§c</value></name></topic>")]},

    Rule { name: "tagged-reference", statement: "a topic reference starts with si:, sl: or ii:",
        reason: SYNTAX, tags: "identity", spec: "JTM: topic references", faults: &[
        (JTM, Associations, r#"{"type": "«id|ii»:#§a", "roles": [{"type": "ii:#§b", "player": "ii:#§c"}]}"#)]},
    Rule { name: "value-is-a-string", statement: "a value is a JSON string",
        reason: SYNTAX, tags: "json literal", spec: "JTM: values", faults: &[
        (JTM, Topics, r##"{"item_identifiers": ["#§a"], "occurrences": [{"type": "ii:#§b", "value": «42|"42"»}]}"##)]},
    Rule { name: "no-trailing-comma", statement: "no comma ends a JSON array",
        reason: SYNTAX, tags: "json", spec: "JSON: arrays", faults: &[(JTM, Topics, r##"{"item_identifiers": ["#§a"«,|»]}"##)]},
];
