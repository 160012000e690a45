//! A program written against release 0.1.0, which uses every public item of that release.
//! It must compile and run as it is: mend the library, never this file.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs, process};

use cxtm::canon::{self, Builder, Identity, Item, Locator, psi, value, xsd};
use cxtm::harness::{self, Check, Emits, Engine, Failure, Input, Outcome, Response, Summary};
use cxtm::syntax::{Diagnostic, Limits, Parsed, ReadError, Reader, Reason, Syntax};
use cxtm::tmcl::{self, Finding, Rule, Validation, Verdict};

pub fn main() {
    let folder = env::temp_dir().join(format!("cxtm-program-1-{}", process::id()));
    fs::create_dir_all(&folder).unwrap();
    read(&folder);
    check(&folder);
    validate();
    build();
    values();
    traits();
    fs::remove_dir_all(folder).unwrap();
}

fn iri(text: &str) -> Locator<'_> {
    Locator::new(text).unwrap()
}

fn ctm(reader: &Reader, text: &str) -> Result<Parsed, ReadError> {
    reader.read(text, &iri("http://example.org/map.ctm"), Syntax::Ctm)
}

fn read(folder: &Path) {
    use Syntax::*;
    let ids = [Ctm, Xtm1, Xtm2, Xtm21, Ltm, Jtm, Jtm11, TmXml, Cxtm].map(Syntax::id);
    assert_eq!(ids.join(" "), "ctm xtm1 xtm2 xtm21 ltm jtm jtm11 tmxml cxtm");
    assert_eq!((Syntax::from_id("LTM"), TmXml.extension()), (Some(Ltm), "xml"));

    let path = folder.join("map.ctm");
    fs::write(&path, "a <x:a b> .").unwrap();
    let reader = Reader::new().lenient(true).within(folder);
    let parsed = reader.read_file(&path, Syntax::from_path(&path).unwrap());
    let Parsed { map, base, warnings, .. } = parsed.unwrap();
    assert_eq!((map.topics().len(), warnings.len()), (1, 1));
    assert!(base.as_str().ends_with("/map.ctm"));

    let error = ctm(&Reader::default(), "ex:a .").unwrap_err();
    assert!(matches!(&error, ReadError::Rejected { reason: Reason::Reference, diagnostic, .. }
        if diagnostic.message().contains("ex")));
    let place: &Diagnostic = error.diagnostic();
    assert_eq!((place.file(), place.position()), ("map.ctm", Some((1, 1))));
    assert_eq!(error.reason().map(Reason::as_str), Some("reference"));
    let reasons = [Reason::Encoding, Reason::Syntax, Reason::Model].map(|it| it.to_string());
    assert_eq!(reasons, ["encoding", "syntax", "model"]);

    let absent = reader.read_file(&folder.join("absent.ctm"), Ctm);
    assert!(matches!(absent, Err(ReadError::Unreadable(_))));
    let mut limits = Limits::default();
    (limits.size, limits.depth, limits.expansion) = (1_u64 << 20, 2_u32, 10_u64);
    let deep = ctm(&reader.limits(limits), "a isa [isa [isa [isa [isa b]]]] .");
    assert!(matches!(deep, Err(ReadError::Limit(_))));
}

/// An engine with only the required methods.
struct Maps;

impl Engine for Maps {
    fn name(&self) -> &str {
        "maps"
    }

    fn read(&self, input: &Input<'_>) -> Result<Response, Failure> {
        let syntax = Syntax::from_id(input.syntax()).ok_or("unknown syntax")?;
        match Reader::new().read(input.bytes(), &Locator::for_document(input.base())?, syntax) {
            Ok(it) => Ok(Response::accepted(it.map.canonicalize(&it.base).to_bytes())),
            Err(error) => match error.reason() {
                Some(reason) => Ok(Response::rejected_by(reason.as_str(), error)),
                None => Err(error.into()),
            },
        }
    }
}

/// An engine with every method, which answers with its fixture.
struct Store(Mutex<Vec<u8>>);

impl Engine for Store {
    fn name(&self) -> &str {
        "store"
    }

    fn version(&self) -> Option<&str> {
        Some("1.2.3")
    }

    fn claims(&self, syntax: &str) -> bool {
        syntax == "q"
    }

    fn emits(&self) -> Emits {
        Emits::Json
    }

    fn load_fixture(&self, _name: &str, content: &[u8]) -> Result<(), Failure> {
        *self.0.lock().unwrap() = content.to_vec();
        Ok(())
    }

    fn read(&self, input: &Input<'_>) -> Result<Response, Failure> {
        Ok(match fs::read_to_string(input.path())?.as_str() {
            "get" => Response::accepted(self.0.lock().unwrap().clone()),
            other => Response::rejected(other),
        })
    }
}

fn check(folder: &Path) {
    Check::new().suite("jtm11").run(&Maps).unwrap().assert_passed();
    assert_eq!((Maps.emits(), Maps.version()), (Emits::Cxtm, None));
    assert_ne!(Emits::Jtm, Emits::Xtm);

    let baseline = value::canonicalize(&[1]).unwrap();
    for (name, content) in [
        ("suites/q.toml", "model = 'value'\nextension = 'q'\nfixture = 'data'"),
        ("suites/q.csv", "case,tags\na.q,t\nb.q,t\nc.q,t\nd.q,t\nother.q,\n"),
        ("fixtures/q/data", "[1.0]"),
        ("in/q/a.q", "get"),
        ("baseline/q/a.q.cxtm", &baseline),
        ("invalid/q/b.q", "put"),
        ("invalid/q/c.q", "get"),
        ("invalid/q/d.q", "get"),
        ("invalid/q/other.q", "get"),
    ] {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), content).unwrap();
    }
    let report: PathBuf = folder.join("run.json");
    let check = Check::default().root(folder).case("*.q").tag("t").skip("d.q");
    let check = check.known_failure("c.q", "not yet").report("json", &report);
    let store = Store(Mutex::default());
    let summary: Summary = check.jobs(NonZeroUsize::MIN).run(&store).unwrap();
    assert!(summary.passed() && summary.to_string().contains("2 passed"), "{summary}");
    let outcomes = summary.outcomes().map(|(id, it)| format!("{id} {}", it.as_str()));
    assert_eq!(
        outcomes.collect::<Vec<_>>().join(", "),
        "q/in/a.q passed, q/invalid/b.q passed, q/invalid/c.q failed, q/invalid/d.q untested"
    );
    // There is no wildcard, since users may match without one.
    let expected = |outcome| match outcome {
        Outcome::Passed => 2,
        Outcome::Failed | Outcome::Untested => 1,
        Outcome::CantTell => 0,
    };
    assert!(summary.outcomes().all(|(_, it)| summary.count(it) == expected(it)));
    assert!(fs::read_to_string(report).unwrap().contains("1.2.3"));
    let error: harness::Error = Check::new().suite("absent").run(&store).unwrap_err();
    assert!(error.to_string().contains("absent"));
}

fn validate() {
    let head = "%include http://www.isotopicmaps.org/tmcl/templates.ctm
        %prefix tmcl http://psi.topicmaps.org/tmcl/
        %prefix xsd http://www.w3.org/2001/XMLSchema#\n";
    let parse = |body: &str| ctm(&Reader::new(), &format!("{head}{body}")).unwrap();
    let parsed = parse("o isa tmcl:occurrence-type; has-datatype(xsd:date) . x o: 1 .");
    let validation: Validation<'_> = tmcl::validate(&parsed.map, &parsed.base).unwrap();
    match validation.verdict() {
        verdict @ Verdict::Invalid => assert_eq!(verdict.as_str(), "invalid"),
        Verdict::Valid | Verdict::BadSchema => panic!("{validation:?}"),
    }
    assert_eq!(validation.warnings(), [""; 0]);
    let mut findings = validation.findings().iter();
    let finding: &Finding<'_> = findings.find(|it| it.rule() == Rule::OccurrenceDatatype).unwrap();
    assert!(finding.constraint().is_some() && finding.topic().is_some());
    assert!(matches!(finding.statement(), Some(Item::Occurrence(_))));
    assert!(finding.constraint_label().is_some() && finding.statement_label().is_some());
    assert_eq!(finding.topic_label().as_deref(), Some("x"));

    use Rule::*;
    let rules = [
        TopicType, NameType, OccurrenceType, AssociationType, RoleType, Overlap, Abstract,
        SubjectIdentifier, SubjectLocator, ItemIdentifier, TopicName, VariantName, TopicOccurrence,
        TopicRole, Scope, ScopeRequired, Reifier, TopicReifies, AssociationRole, RoleCombination,
        OccurrenceDatatype, UniqueValue, RegularExpression,
    ];
    assert_eq!((rules[0].as_str(), rules[22].clause()), ("topic-type", "7.18"));
    let parsed = parse("c isa tmcl:denial-constraint .");
    let error: tmcl::Error = tmcl::validate(&parsed.map, &parsed.base).unwrap_err();
    assert!(error.to_string().contains("cannot validate"));
}

fn build() {
    let base = Locator::for_document("http://example.org/map").unwrap();
    let id = base.with_fragment("a");
    assert_eq!(base.resolve("#a").unwrap(), base.resolve_decoded("#a").into_owned());
    assert_eq!(id.without_fragment().into_text(), base.as_str());
    use canon::LocatorError::{NotUtf8, Relative, StrayPercent};
    assert!(matches!(Locator::new("a"), Err(Relative(_))));
    assert!(matches!(base.resolve("%"), Err(StrayPercent(_))));
    assert!(matches!(base.resolve("%E9"), Err(NotUtf8(_))));
    let subjects = [
        &psi::TYPE_INSTANCE, &psi::TYPE, &psi::INSTANCE, &psi::SUPERTYPE_SUBTYPE, &psi::SUPERTYPE,
        &psi::SUBTYPE, &psi::TOPIC_NAME, &psi::SORT, &xsd::STRING, &xsd::ANY_URI, &xsd::ANY_TYPE,
        &xsd::INTEGER, &xsd::DECIMAL, &xsd::DATE, &xsd::DATE_TIME,
    ];
    assert!(subjects.iter().all(|it| it.as_str().starts_with("http://")));

    let mut builder = Builder::new();
    let a: canon::TopicId = builder.topic(Identity::ItemIdentifier, &id).unwrap();
    let b = builder.new_topic().unwrap();
    builder.add_identity(b, Identity::SubjectIdentifier, &iri("x:b")).unwrap();
    builder.add_identity(b, Identity::SubjectLocator, &iri("x:c")).unwrap();
    assert_eq!(builder.remove_identity(Identity::SubjectLocator, &iri("x:c")), Some(b));
    assert_eq!(builder.find(Identity::ItemIdentifier, &id), Some(a));
    let name: canon::NameId = builder.name(a, None, "A", &[]).unwrap();
    let _: canon::ItemId = builder.variant(name, "v", &xsd::STRING, &[b]).unwrap();
    builder.occurrence(a, b, "1", &xsd::INTEGER, &[]).unwrap();
    builder.occurrence(a, b, "1", &xsd::INTEGER, &[]).unwrap();
    let association: canon::AssociationId = builder.association(b, &[]).unwrap();
    builder.role(association, b, a).unwrap();
    builder.type_instance(b, a).unwrap();
    builder.supertype_subtype(b, a).unwrap();
    builder.add_item_identifier(builder.map(), &iri("x:map")).unwrap();
    builder.add_item_identifier(association, &iri("x:association")).unwrap();
    builder.reify(name, b).unwrap();
    let map: canon::TopicMap = builder.finish().unwrap();

    let (a, b): (canon::Topic<'_>, _) = (map.topic(a).unwrap(), map.topic(b).unwrap());
    assert_eq!(map.find(Identity::SubjectIdentifier, "x:b"), Some(b));
    assert_eq!((map.associations().len(), map.duplicates_removed()), (3, 1));
    assert!(map.item_identifiers().eq(["x:map"]) && map.reifier().is_none());
    assert!(a.identifiers(Identity::ItemIdentifier).eq([id.as_str()]) && a.types().eq([b]));
    assert_ne!(a.index(), b.index());
    let name: canon::Name<'_> = a.names().next().unwrap();
    assert_eq!((name.value(), name.parent(), name.reifier()), ("A", a, Some(b)));
    let variant: canon::Variant<'_> = name.variants().next().unwrap();
    assert!(variant.parent() == name && variant.scope().eq([b]));
    let occurrence: canon::Occurrence<'_> = a.occurrences().next().unwrap();
    assert_eq!((occurrence.r#type(), occurrence.datatype()), (b, xsd::INTEGER.as_str()));
    let role: canon::Role<'_> = a.roles_played().find(|it| it.r#type() == b).unwrap();
    let association: canon::Association<'_> = role.parent();
    assert!(role.player() == a && association.roles().eq([role]));
    assert!(association.item_identifiers().eq(["x:association"]));
    match b.reified().unwrap() {
        Item::Name(reified) => assert_eq!(reified, name),
        Item::Map | Item::Variant(_) | Item::Occurrence(_) | Item::Association(_) | Item::Role(_) => {
            panic!("b reifies a name")
        }
    }
    let canonical: canon::Canonical<'_> = map.canonicalize(&base).with_canonical_dates();
    let mut bytes = Vec::new();
    canonical.write_to(&mut bytes).unwrap();
    assert!(bytes == canonical.to_bytes() && canonical.warnings().is_empty());
    assert_eq!(canonical.topics().len(), map.topics().len());

    let mut builder = Builder::default();
    builder.set_origin(7);
    builder.new_topic().unwrap();
    let error: canon::Error = builder.finish_without_merging().unwrap_err();
    use canon::ErrorKind::*;
    assert_eq!((error.kind(), error.origin()), (TopicWithoutIdentity, 7));
    let others = [
        SharedItemIdentifier, SharedReifier, VariantScope, AssociationWithoutRoles, RelativeLocator,
        NotMerged, ForeignId, TooLarge,
    ];
    assert!(!others.contains(&error.kind()));
}

fn values() {
    use value::{Bag, Error, Map, Number, Unordered, Value};
    let one: Number = "1.0".parse().unwrap();
    let bag = Bag::from_iter([Value::Boolean(true), Value::Null]);
    assert_eq!(bag.items(), bag.clone().into_items());
    assert_eq!(value::to_value(&Unordered([None, Some(true)])), Ok(Value::Bag(bag)));
    let list = Value::List(vec![Value::Number(one), Value::String("s".to_owned())]);
    assert_eq!(list.to_xml(), value::canonicalize(&(1, "s")));
    let entry = ("k".to_owned(), list);
    let map = Map::new([entry.clone()]).unwrap();
    assert!(map.get("k") == Some(&entry.1) && map.entries() == map.clone().into_entries());
    assert!(Value::Map(map).to_xml().unwrap().contains("key=\"k\""));
    assert_eq!(Map::new([entry.clone(), entry]), Err(Error::RepeatedKey("k".to_owned())));
    assert!(matches!("x".parse::<Number>(), Err(Error::NotANumber(_))));
    let huge = format!("1e{}0", value::MAX_EXPONENT);
    assert_eq!(huge.parse::<Number>(), Err(Error::ExponentLimit));
    let deep = (0..=value::MAX_DEPTH).fold(Value::Null, |inner, _| Value::List(vec![inner]));
    assert_eq!(deep.to_xml(), Err(Error::DepthLimit));
    assert_eq!(Error::Serialize("why".to_owned()).to_string(), "why");
}

/// The compiler checks these: a trait that is lost breaks users as a lost method does.
fn traits() {
    fn shared<T: Clone + Debug + Send + Sync>() {}
    fn plain<T: Copy + Debug + Eq>() {}
    fn key<T: Copy + Debug + Eq + Hash>() {}
    fn shown<T: Display>() {}
    fn error<T: std::error::Error + Send + Sync + 'static>() {}
    fn sent<T: Debug + Send + Sync>() {}
    shared::<(Check, Summary, Response, Input<'_>, Reader, Diagnostic, Finding<'_>)>();
    sent::<(Parsed, Validation<'_>, canon::TopicMap)>();
    plain::<(Emits, Limits, canon::ErrorKind)>();
    key::<(Outcome, Syntax, Reason, Rule, Verdict, Identity, Item<'_>)>();
    let _ = (shown::<Outcome>, shown::<Diagnostic>, shown::<Finding<'_>>, shown::<value::Number>);
    let _ = (error::<harness::Error>, error::<ReadError>, error::<tmcl::Error>);
    let _ = (error::<canon::Error>, error::<canon::LocatorError>, error::<value::Error>);
}
