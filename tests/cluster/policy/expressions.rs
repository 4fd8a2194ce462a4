//! An expression means the same in a scan and on the server, as it is written and as it is exported.

use serde_json::json;

use super::server::{export, install, warn_unless, warning_rules};
use crate::support::control_plane::ControlPlane;
use crate::support::{Project, read};

/// Each is true of the ConfigMap below, and reads it, so that the export cannot work it out beforehand.
const EXPORTED: &[&str] = &[
    "-double(d.half) == -0.5 && -(-int(d.two)) == 2 && 3 - -int(d.two) == 5",
    "d.text.indexOf('a', 1) == 3 && d.text.findAll('[a-c]', 2) == ['a', 'b'] && d.text.split('', 2) == ['a', 'bca']",
    "duration(d.minute) + duration('30s') == duration('90s')",
    "quantity(d.half).sign() == 1 && quantity(d.two) > quantity(d.half) && quantity('1') <= quantity(d.two)",
    "[quantity(d.two), quantity('3')].all(q, q >= quantity(d.two)) && {'a': quantity('1')}[d.text.charAt(0)] < quantity('2')",
    "(size(d.text) > 1 ? 1 : 'a') == 1 && (size(d.text) > 9 ? [1] : ['a']) == ['a'] && (size(d.text) > 1 ? null : 'a') == null",
    "size(d.text) == 4.0 && size(d.text) != 'a' && !(size(d.text) in ['a']) && !(size(d.text) in {'a': 1})",
    "size(d.text.split('b') + [1]) == 3 && d.text.split('b')[?5].orValue(1) == 1 && [?d.text.split('b')[?0], 1] == ['a', 1]",
    "size({d.text: 1, 'b': 'c'}) == 2 && (size(d.text) > 1 ? d.?none : 'a').orValue('b') == 'b' && !d.text.trim().?x.hasValue()",
    "d[?'text'].orValue('') != 1 && (size(d.text) > 1 ? d[?'none'].orValue('b') : 1) == 'b' && has(d.text) && !has(d.none)",
    "textOrEmpty(d.text) == 'abca' && textOrEmpty(d.?none) == '' && orZero(1) == 1 && orZero(size(d.text)) == 4",
    "image(d.image).registry == 'mirror.example.com:5000' && image(d.image).path == 'team/app' && image(d.image).name == 'app'",
    "image(d.image).tag == '1.2' && image(d.image).digest == 'sha256:ab' && image(d.text).registry == 'docker.io' && image(d.text).tag == ''",
    "image('index.docker.io/' + d.text).registry == 'docker.io' && image('localhost/' + d.text).path == d.text && image('a/' + d.text + ':1').path == 'a/abca'",
    "url(d.url).getQuery()['k'] == ['v'] && url(d.url).getEscapedPath() == '/a%20b' && url('https://a/').getHost() != d.text",
    "[cidr('10.0.0.0/8'), cidr('fd00::/8')].exists(range, range.containsIP(d.ip)) && ip(d.ip).family() == 4 && isIP(d.ip)",
    "sets.contains(['a', 'ca', 'x'], d.text.split('b')) && !sets.intersects(d.text.split('b'), ['x'])",
    "semver(d.version).isGreaterThan(semver('1.2.0')) && semver(d.version).minor() == 10 && isSemver(d.two, true)",
];

#[test]
fn the_server_gives_the_same_answers() {
    let Some(server) = ControlPlane::exclusive() else { return };
    let data = json!({
        "text": "abca", "two": "2", "half": "0.5", "minute": "1m", "ip": "10.1.2.3", "version": "1.10.0",
        "image": "mirror.example.com:5000/team/app:1.2@sha256:ab", "url": "https://example.com/a b?k=v",
    });
    let object = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": data});
    let project = Project::new(&[("a.json", &object.to_string())]);
    for (number, when) in EXPORTED.iter().enumerate() {
        let rule = json!({
            "id": format!("own-{number}"), "summary": "s", "severity": "error", "target": "object", "kinds": ["ConfigMap"],
            "let": {"d": "object.data", "orZero(field)": "field.orValue(0)"}, "when": when, "at": "object.kind", "help": "h",
            "message": "{{ d.text }} {{ d.?none }} {{ d.text.split('b') }} {{ size(d.text) }}",
        });
        project.write(&format!("own/{number}.yaml"), rule.to_string());
    }
    let written = read("testdata/true-expressions.txt");
    server
        .kubectl_with(&["create", "-f", "-"], &warn_unless("written", &written.lines().collect::<Vec<_>>()));
    install(&server, &export(&project, &["--rules-dir", "own", "--only-own"]));

    let reply = server.limit_range_warnings();
    assert!(!reply.contains("'written'"), "{reply}");
    let (scan, warnings) =
        (project.scan(&["a.json", "--rules-dir", "own"]), server.dry_run(&object).unwrap());
    for (number, when) in EXPORTED.iter().enumerate() {
        let id = format!("own-{number}");
        assert_eq!(scan.each(&id, "/message"), ["abca  a, ca 4"], "{when}\n{}", scan.problems());
        assert!(
            warnings.contains(&format!("{id}: abca  a, ca 4; help: h")),
            "{when}\n{:?}",
            warning_rules(&warnings)
        );
    }
}
