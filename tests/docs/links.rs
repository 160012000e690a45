//! Checks the links between the pages.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{pages, read};
use crate::support::checkout;

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let others = ["CHANGELOG.md", "examples/jsonql/README.md"].map(checkout);
    let mut broken = Vec::new();
    for page in pages().into_iter().chain(others) {
        for link in links(&page) {
            if !leads_somewhere(&page, &link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "broken links:\n{}", broken.join("\n"));
}

/// A folder of the docs may have an index of its own, which the main index must list.
#[test]
fn an_index_lists_every_page() {
    let index = checkout("docs/README.md");
    let mut unlisted = Vec::new();
    for page in pages() {
        if page == index || !page.starts_with(checkout("docs")) {
            continue;
        }
        let own_index = page.with_file_name("README.md");
        let is_in_own_index = own_index != page && own_index.exists() && lists(&own_index, &page);
        if !is_in_own_index && !lists(&index, &page) {
            unlisted.push(page);
        }
    }
    assert!(unlisted.is_empty(), "in no index: {unlisted:#?}");
}

#[test]
fn anchors_are_spelled_as_on_github() {
    let page = "# From `cargo test`, or Node.js\n\n```sh\n# comment\n```\n\n## Set-up\n";
    assert_eq!(anchors(page), ["from-cargo-test-or-nodejs", "set-up"]);
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let Some(file) = target(page, link) else {
        return false;
    };
    match link.split_once('#') {
        Some((_, anchor)) => anchors(&read(&file)).iter().any(|it| it == anchor),
        None => true,
    }
}

fn lists(index: &Path, page: &Path) -> bool {
    let page = Some(page.canonicalize().unwrap());
    links(index).iter().any(|link| target(index, link) == page)
}

/// The file or folder that a link on this page names, if it exists.
fn target(page: &Path, link: &str) -> Option<PathBuf> {
    let path = match link.split_once('#').map_or(link, |(path, _)| path) {
        "" => page.to_owned(),
        path => page.with_file_name(path),
    };
    path.canonicalize().ok()
}

/// The addresses of a page's links and images, apart from those that have a scheme.
fn links(page: &Path) -> Vec<String> {
    let mut links = Vec::new();
    for event in Parser::new_ext(&read(page), Options::ENABLE_TABLES) {
        if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            && !dest_url.contains(':')
        {
            links.push(dest_url.into_string());
        }
    }
    links
}

/// The anchor that GitHub gives each heading.
fn anchors(page: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    let mut heading = String::new();
    for event in Parser::new(page) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(text) | Event::Code(text) => heading.push_str(&text),
            Event::End(TagEnd::Heading(_)) => {
                let mut anchor = heading.to_lowercase().replace(' ', "-");
                anchor.retain(|it| it.is_alphanumeric() || matches!(it, '-' | '_'));
                anchors.push(anchor);
            }
            _ => {}
        }
    }
    anchors
}
