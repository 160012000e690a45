//! An error in a document, drawn with its source line and in colour.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use base::ReadError;
use base::text::one_line;

pub(super) fn render(error: &ReadError) -> String {
    let diagnostic = error.diagnostic();
    let (file, message) = (one_line(diagnostic.file()), one_line(diagnostic.message()));
    let heading = match diagnostic.source_line() {
        Some(_) => message.into_owned(),
        None => format!("{file}: {message}"),
    };
    let mut title = Level::ERROR.primary_title(heading);
    if let Some(reason) = error.reason() {
        title = title.id(reason.as_str());
    }
    let mut group = Group::with_title(title);
    if let Some(source) = diagnostic.source_line() {
        // The renderer would work the column out from the excerpt, which may have been cut.
        let origin = Origin::path(file)
            .line(source.line)
            .char_column(source.column);
        let mark = AnnotationKind::Primary.span(source.offset_in_excerpt..source.offset_in_excerpt);
        let snippet = Snippet::source(&source.excerpt).line_start(source.line);
        group = group.element(origin).element(snippet.annotation(mark));
    }
    if let Some(help) = diagnostic.help() {
        group = group.element(Level::HELP.message(help));
    }
    // An excerpt without a path of its own gets an empty heading.
    let rendered = Renderer::styled().render(&[group]);
    let is_heading = |line: &str| anstream::adapter::strip_str(line).to_string().trim() == ":::";
    let lines: Vec<_> = rendered.lines().filter(|line| !is_heading(line)).collect();
    lines.join("\n")
}
