//! The functions that read the clock and certificates.

use base64::Engine;
use serde_json::json;

use crate::support::{Project, Run};

/// Scans an object whose `data` is given, with a rule whose message is the template.
fn scan(template: &str, data: &serde_json::Value, now: &str) -> Run {
    let rule = json!({"id": "own", "summary": "s", "severity": "info", "target": "object", "when": "true",
        "at": "object.kind", "message": template, "help": "h"});
    let object = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": data});
    let project = Project::new(&[("own/own.yaml", &rule.to_string()), ("a.json", &object.to_string())]);
    let args = ["scan", "a.json", "--rules-dir", "own", "--rule", "own", "-o", "json"];
    Run::of(project.command().args(args).env("KUBECTL_PITFALLS_NOW", now))
}

#[test]
fn an_age_is_counted_to_the_clock_that_the_environment_sets() {
    let template = "{{ age(object.data.past).value() == duration('90m') }} \
        {{ age(object.data.future).value() == duration('-1h') }} {{ age(object.data.other).hasValue() }}";
    let data =
        json!({"past": "2020-01-01T10:30:00Z", "future": "2020-01-01T14:00:00+01:00", "other": "noon"});
    assert_eq!(
        scan(template, &data, "2020-01-01T12:00:00Z").lines("findings", "message"),
        "true true false\n"
    );
    let run = scan(template, &data, "today");
    assert!(run.code == 2 && run.problems().contains("KUBECTL_PITFALLS_NOW must be"), "{}", run.stdout);
}

#[test]
fn a_bundle_gives_its_expiry_dates_only_if_all_of_it_can_be_read() {
    let certificate = |year| {
        let mut params = rcgen::CertificateParams::default();
        params.not_after = rcgen::date_time_ymd(year, 3, 4);
        params.self_signed(&rcgen::KeyPair::generate().unwrap()).unwrap().pem()
    };
    // X.509 writes dates from 2050 on in another form.
    let bundle = certificate(2016) + &certificate(2120);
    let broken = "-----BEGIN CERTIFICATE-----\nMAMCAQE=\n-----END CERTIFICATE-----\n";
    let encode = |text: &str| base64::engine::general_purpose::STANDARD.encode(text);
    let data = json!({"a": encode(&bundle), "b": encode(&(bundle.clone() + broken)), "c": "Cg==", "d": "?"});
    let template = "{{ object.data.map(key, certificateExpiries(object.data[key]).join(' ')).join('|') }}";
    let message = scan(template, &data, "").lines("findings", "message");
    assert_eq!(message, "2016-03-04T00:00:00Z 2120-03-04T00:00:00Z|||\n");
}
