//! Request cases, in the format of VS Code's REST Client: a request line, headers, an empty line
//! and a body; after `###`, another.

use std::sync::LazyLock;

use http::{HeaderMap, HeaderName, HeaderValue, Method, Request, header};
use percent_encoding::percent_encode;
use regex::bytes::RegexSet;

use super::root::{Root, Spelling};
use base::text::{NOT_IN_IRI, without_bom};

/// These say where a request goes and where it ends, which is not for a case to choose.
const SET_BY_THE_KIT: [HeaderName; 3] = [
    header::HOST,
    header::CONTENT_LENGTH,
    header::TRANSFER_ENCODING,
];

/// Lines that editors act on. Sent as they stand, they would make a request that nobody meant.
const UNSUPPORTED: [(&str, &str); 7] = [
    (r"^\s*@[^\s=]+\s*=", "defining a variable (`@name = value`)"),
    (r"^[<>]\s*\{%|^>\s.*\.js\s*$", "a script (`> {% … %}`)"),
    (r"^<(@\S*)?\s+\S", "a body from a file (`< file`)"),
    (r"^(>>!?|<>)\s+\S+\s*$", "a response in a file (`>> file`)"),
    (
        r"(?i)^\s*x-request-type\s*:\s*graphql",
        "`X-Request-Type: GraphQL`",
    ),
    (
        r"(?i)^\s*authorization\s*:\s*basic\s+\S+(:|\s+\S)",
        "a `Basic` password that is not in base64",
    ),
    (
        r"(?i)^\s*authorization\s*:\s*(digest|aws|cognito)\s+[^\s=]+\s+[^\s=]",
        "signing in by `Digest`, `AWS` or `Cognito`",
    ),
];

/// A line without its end, and its number.
type Line<'a> = (&'a [u8], usize);

/// The requests, at least one, each with a path for its URI. The error names the line.
pub fn parse(file: &[u8], root: &Root<'_>) -> Result<Vec<Request<Vec<u8>>>, String> {
    let file = without_bom(file);
    let lines: Vec<_> = file
        .split(|&byte| byte == b'\n')
        .map(|line| line.strip_suffix(b"\r").unwrap_or(line))
        .zip(1..)
        .collect();
    let mut requests = Vec::new();
    for section in lines.split(|(line, _)| line.starts_with(b"###")) {
        let lines = section.iter().copied().filter(|line| !is_comment(line));
        let mut lines: Vec<_> = lines.skip_while(is_blank).collect();
        while lines.pop_if(|line| is_blank(line)).is_some() {}
        lines
            .iter()
            .try_for_each(|line| at(line, supported(line.0)))?;
        if let [first, rest @ ..] = &lines[..] {
            requests.push(request(first, rest, root)?);
        }
    }
    if requests.is_empty() {
        return Err("there is no request line, such as `GET /users`".to_owned());
    }
    Ok(requests)
}

fn supported(line: &[u8]) -> Result<(), String> {
    static PATTERNS: LazyLock<RegexSet> = LazyLock::new(|| {
        RegexSet::new(UNSUPPORTED.map(|it| it.0)).expect("the patterns are valid")
    });
    if let Some(index) = PATTERNS.matches(line).iter().next() {
        return Err(format!("{} is not supported", UNSUPPORTED[index].1));
    }
    match Root::other_variable(line) {
        Some(name) => Err(format!(
            "the variable `{name}` is not supported; the only one is `{{{{root}}}}`"
        )),
        None => Ok(()),
    }
}

// request ::= request-line query-line* header* (empty-line body)?
fn request(
    first: &Line<'_>,
    rest: &[Line<'_>],
    root: &Root<'_>,
) -> Result<Request<Vec<u8>>, String> {
    let (method, path) = at(first, text(first).and_then(request_line))?;
    let mut target = path.to_owned();
    let mut lines = rest.iter().peekable();
    while let Some(line) = lines.next_if(|line| starts_with(line, "?") || starts_with(line, "&")) {
        target += without_version(at(line, text(line))?);
    }
    // A fragment is for the client alone, and no client sends it.
    target.truncate(target.find('#').unwrap_or(target.len()));
    let target = url_encoded(&root.fill(target.as_bytes(), Spelling::Url));

    let mut headers = HeaderMap::new();
    for line in lines.by_ref().take_while(|line| !is_blank(line)) {
        let added = text(line).and_then(|line| add_header(&mut headers, line, root));
        at(line, added)?;
    }
    let request = Request::builder().method(method).uri(target);
    let request = request.body(body(lines, &headers, root));
    let mut request = at(first, request.map_err(|error| error.to_string()))?;
    *request.headers_mut() = headers;
    Ok(request)
}

// request-line ::= method? path ('HTTP/1.1')?
fn request_line(line: &str) -> Result<(Method, &str), String> {
    let expected = || format!("expected a method and a path, such as `GET /users`, not `{line}`");
    let (method, path) = match line.starts_with('/') {
        true => ("GET", line),
        false => line.split_once([' ', '\t']).ok_or_else(expected)?,
    };
    let method =
        Method::from_bytes(method.to_ascii_uppercase().as_bytes()).map_err(|_| expected())?;
    let path = without_version(path).trim_start();
    if method == "CURL" {
        return Err("a `curl` command is not supported".to_owned());
    }
    if method == Method::CONNECT || !path.starts_with('/') || path.starts_with("//") {
        return Err(format!(
            "a case cannot choose the host: write a path that starts with one `/`, not `{line}`"
        ));
    }
    Ok((method, path))
}

fn without_version(line: &str) -> &str {
    match line.rsplit_once([' ', '\t']) {
        Some((start, last)) if last.to_ascii_uppercase().starts_with("HTTP/") => start.trim_end(),
        _ => line,
    }
}

// header ::= name ':' value
fn add_header(headers: &mut HeaderMap, line: &str, root: &Root<'_>) -> Result<(), String> {
    let header = line.split_once(':').and_then(|(name, value)| {
        let value = root.fill(value.trim().as_bytes(), Spelling::Plain);
        Some((
            name.trim().parse::<HeaderName>().ok()?,
            HeaderValue::from_bytes(&value).ok()?,
        ))
    });
    let (name, value) = header.ok_or_else(|| {
        format!("expected `Name: value`, or an empty line before the body, not `{line}`")
    })?;
    if !SET_BY_THE_KIT.contains(&name) && headers.try_append(name, value).is_err() {
        return Err("there are too many headers".to_owned());
    }
    Ok(())
}

/// The lines, joined as their media type needs and not as the file happens to end them.
fn body<'a>(
    lines: impl Iterator<Item = &'a Line<'a>>,
    headers: &HeaderMap,
    root: &Root<'_>,
) -> Vec<u8> {
    let content_type = headers.get(header::CONTENT_TYPE);
    let content_type = content_type.and_then(|value| value.to_str().ok());
    let media_type = content_type.and_then(|value| value.split(';').next());
    let media_type = media_type.unwrap_or_default().trim().to_ascii_lowercase();
    let is_form = media_type == "application/x-www-form-urlencoded";
    let is_multipart = media_type.starts_with("multipart/");
    let line_end: &[u8] = if is_multipart { b"\r\n" } else { b"\n" };

    let mut body = Vec::new();
    for (index, (line, _)) in lines.enumerate() {
        if index > 0 && !(is_form && line.starts_with(b"&")) {
            body.extend(line_end);
        }
        body.extend(*line);
    }
    if !body.is_empty() && (is_multipart || media_type == "application/x-ndjson") {
        body.extend(line_end);
    }
    if is_form {
        url_encoded(&root.fill(&body, Spelling::Url)).into_bytes()
    } else if media_type.ends_with("json") {
        root.fill(&body, Spelling::Json)
    } else {
        root.fill(&body, Spelling::Plain)
    }
}

/// Percent-encodes what a URL cannot carry. What is encoded already stays as it is, and so do the
/// characters that have a meaning there, such as `&`, `=` and `+`.
fn url_encoded(text: &[u8]) -> String {
    let mut encoded = String::new();
    for (index, byte) in text.iter().enumerate() {
        let next_two = text.get(index + 1..index + 3);
        if *byte == b'%' && !next_two.is_some_and(|it| it.iter().all(u8::is_ascii_hexdigit)) {
            encoded.push_str("%25");
        } else {
            encoded.extend(percent_encode(&[*byte], NOT_IN_IRI));
        }
    }
    encoded
}

fn at<T>((_, number): &Line<'_>, result: Result<T, String>) -> Result<T, String> {
    result.map_err(|cause| format!("line {number}: {cause}"))
}

fn text<'a>((line, _): &Line<'a>) -> Result<&'a str, String> {
    let text = str::from_utf8(line).map(str::trim);
    text.map_err(|_| "it is not UTF-8".to_owned())
}

fn starts_with((line, _): &Line<'_>, mark: &str) -> bool {
    line.trim_ascii_start().starts_with(mark.as_bytes())
}

fn is_comment(line: &Line<'_>) -> bool {
    starts_with(line, "#") || starts_with(line, "//")
}

fn is_blank((line, _): &Line<'_>) -> bool {
    line.trim_ascii().is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(file: &[u8]) -> Result<Vec<Request<Vec<u8>>>, String> {
        super::parse(file, &Root::new("/R&D \"1\"/"))
    }

    fn only(file: &str) -> Request<Vec<u8>> {
        let [request] = parse(file.as_bytes()).unwrap().try_into().unwrap();
        request
    }

    #[test]
    fn a_query_may_go_on_over_several_lines() {
        let request = only("/users\n  ?a=1\n  // &b=2\n  &c=3 HTTP/1.1\nAccept: */*\n");
        assert_eq!(request.method(), Method::GET);
        assert_eq!(request.uri(), "/users?a=1&c=3");
        assert_eq!(request.headers()["accept"], "*/*");
    }

    #[test]
    fn a_body_has_no_comments_and_the_line_ends_of_its_type() {
        for (media_type, written, sent) in [
            (
                "text/plain",
                "a # b\n  # c\n\n// d\ne \n\n# f\n \n",
                "a # b\n\ne ",
            ),
            ("text/plain", "# only a comment\n", ""),
            (
                "text/xml",
                "<a>\n@prefix b: <c> .\n> d",
                "<a>\n@prefix b: <c> .\n> d",
            ),
            ("application/json", "{{\"a\": 1}}\n", "{{\"a\": 1}}"),
            ("application/x-ndjson", "1\n2", "1\n2\n"),
            (
                "application/x-www-form-urlencoded",
                "a=1\n&b=2\n",
                "a=1&b=2",
            ),
            (
                "Multipart/Form-Data; boundary=b",
                "--b\n\nc\n--b--",
                "--b\r\n\r\nc\r\n--b--\r\n",
            ),
        ] {
            let request = only(&format!("POST /\nContent-Type: {media_type}\n\n{written}"));
            assert_eq!(str::from_utf8(request.body()), Ok(sent));
        }
    }

    #[test]
    fn the_root_is_spelled_as_its_place_needs() {
        let request = only(
            "PUT /?f={{root}}/a\nX-File: {{ root }}\nContent-Type: application/json\n\n\"{{root}}\"",
        );
        assert_eq!(request.uri(), "/?f=/R%26D%20%221%22/a");
        assert_eq!(request.headers()["x-file"], r#"/R&D "1""#);
        assert_eq!(request.body(), br#""/R&D \"1\"""#);
    }

    #[test]
    fn what_only_an_editor_could_do_is_refused_by_name() {
        for (file, name) in [
            ("GET {{host}}/users", "line 1: the variable `{{host}}`"),
            (
                "POST /\n\n{{root}} {{$randomInt 1 9}}",
                "line 3: the variable `{{$randomInt 1 9}}`",
            ),
            ("@id = 1\nGET /", "line 1: defining a variable"),
            ("POST /\n\n< ./a.json", "line 3: a body from a file"),
            ("POST /\n\n<@latin1 a.json", "a body from a file"),
            ("GET /\n\n> {%\nclient.log(1)\n%}", "a script"),
            ("< {% run() %}\nGET /", "a script"),
            ("GET /\n\n> check.js", "a script"),
            ("GET /\n\n>> out.json", "a response in a file"),
            ("curl /users", "`curl`"),
            ("POST /\nX-REQUEST-TYPE: GraphQL", "GraphQL"),
            ("GET /\nAuthorization: Basic me:sesame", "`Basic`"),
            ("GET /\nAuthorization: Digest me sesame", "`Digest`"),
        ] {
            let error = parse(file.as_bytes()).unwrap_err();
            assert!(
                error.contains(name) && error.contains("not supported"),
                "{error}"
            );
        }
    }

    #[test]
    fn too_many_headers_are_an_error() {
        let headers: String = (0..40_000).map(|n| format!("h{n}: 1\n")).collect();
        let error = parse(format!("GET /\n{headers}").as_bytes()).unwrap_err();
        assert!(error.contains("too many headers"), "{error}");
    }

    #[test]
    fn reads_a_request_as_an_editor_on_windows_saves_it() {
        let file = "\u{feff}# Adults\r\n\r\npost /users?q={\"é\": 1} HTTP/1.1\r\nX-Role : admin\r\n\r\n{}\r\n";
        let request = parse(file.as_bytes()).unwrap().remove(0);
        assert_eq!(request.method(), Method::POST);
        assert_eq!(request.uri(), "/users?q=%7B%22%C3%A9%22:%201%7D");
        assert_eq!(request.headers()["x-role"], "admin");
        assert_eq!(request.body(), b"{}");
    }

    #[test]
    fn a_case_cannot_choose_the_host() {
        for line in [
            "GET http://a.example/",
            "GET //a.example/",
            "GET @a.example",
            "CONNECT /",
        ] {
            assert!(
                parse(line.as_bytes())
                    .unwrap_err()
                    .contains("cannot choose the host"),
                "{line}"
            );
        }
        let request = parse(b"GET /\nHost: a.example\nContent-Length: 0\n")
            .unwrap()
            .remove(0);
        assert!(request.headers().is_empty());
    }

    #[test]
    fn a_body_without_the_empty_line_is_explained() {
        let error = parse(b"POST /users\n{\"a\": 1}\n").unwrap_err();
        assert!(
            error.starts_with("line 2: expected `Name: value`, or an empty line"),
            "{error}"
        );
    }
}
