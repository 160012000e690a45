//! Request cases: a request line, headers, an empty line and a body; after `###`, another.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use ureq::http::{HeaderName, HeaderValue, Method, Request, header};

/// What people type in a query, but a request line cannot carry.
const UNSENDABLE: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// These say where a request goes and where it ends, which is not for a case to choose.
const SET_BY_THE_KIT: [HeaderName; 3] = [
    header::HOST,
    header::CONTENT_LENGTH,
    header::TRANSFER_ENCODING,
];

/// The requests, at least one, each with a path for its URI. The error names the line.
pub(super) fn parse(file: &[u8]) -> Result<Vec<Request<Vec<u8>>>, String> {
    let file = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
    let lines: Vec<_> = file
        .split_inclusive(|&byte| byte == b'\n')
        .zip(1..)
        .collect();
    let sections = lines.split(|(line, _)| line.starts_with(b"###"));
    let requests: Vec<_> = sections
        .filter_map(|lines| opt_request(lines).transpose())
        .collect::<Result<_, _>>()?;
    if requests.is_empty() {
        return Err("there is no request line, such as `GET /users`".to_owned());
    }
    Ok(requests)
}

// request ::= request-line header* (empty-line body)?
fn opt_request(lines: &[(&[u8], usize)]) -> Result<Option<Request<Vec<u8>>>, String> {
    let mut request = None;
    let mut lines = lines.iter().copied();
    for (line, number) in lines.by_ref() {
        let at_line = |cause: String| format!("line {number}: {cause}");
        let line = str::from_utf8(line)
            .map_err(|_| at_line("it is not UTF-8".to_owned()))?
            .trim();
        match &mut request {
            _ if line.starts_with('#') => {}
            None if line.is_empty() => {}
            None => request = Some(request_line(line).map_err(at_line)?),
            Some(_) if line.is_empty() => break,
            Some(request) => add_header(request, line).map_err(at_line)?,
        }
    }
    let mut body: Vec<u8> = lines.flat_map(|(line, _)| line).copied().collect();
    if body.trim_ascii().is_empty() {
        body.clear();
    }
    Ok(request.map(|request| request.map(|_| body)))
}

// request-line ::= method path ('HTTP/1.1')?
fn request_line(line: &str) -> Result<Request<Vec<u8>>, String> {
    let expected = || format!("expected a method and a path, such as `GET /users`, not `{line}`");
    let (method, rest) = line.split_once([' ', '\t']).ok_or_else(expected)?;
    let method =
        Method::from_bytes(method.to_ascii_uppercase().as_bytes()).map_err(|_| expected())?;
    let path = match rest.rsplit_once([' ', '\t']) {
        Some((path, version)) if version.to_ascii_uppercase().starts_with("HTTP/") => path.trim(),
        _ => rest.trim(),
    };
    if method == Method::CONNECT || !path.starts_with('/') || path.starts_with("//") {
        return Err(format!(
            "a case cannot choose the host: write a path that starts with one `/`, not `{line}`"
        ));
    }
    let path = utf8_percent_encode(path, UNSENDABLE).to_string();
    Request::builder()
        .method(method)
        .uri(path)
        .body(Vec::new())
        .map_err(|error| error.to_string())
}

// header ::= name ':' value
fn add_header(request: &mut Request<Vec<u8>>, line: &str) -> Result<(), String> {
    let header = line.split_once(':').and_then(|(name, value)| {
        Some((
            name.trim().parse::<HeaderName>().ok()?,
            value.trim().parse::<HeaderValue>().ok()?,
        ))
    });
    let (name, value) = header.ok_or_else(|| {
        format!("expected `Name: value`, or an empty line before the body, not `{line}`")
    })?;
    if !SET_BY_THE_KIT.contains(&name) {
        request.headers_mut().append(name, value);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_request_as_an_editor_on_windows_saves_it() {
        let file = "\u{feff}# Adults\r\n\r\npost /users?q={\"é\": 1} HTTP/1.1\r\nX-Role : admin\r\n\r\n{}\r\n";
        let request = parse(file.as_bytes()).unwrap().remove(0);
        assert_eq!(request.method(), Method::POST);
        assert_eq!(request.uri(), "/users?q=%7B%22%C3%A9%22:%201%7D");
        assert_eq!(request.headers()["x-role"], "admin");
        assert_eq!(request.body(), b"{}\r\n");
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
