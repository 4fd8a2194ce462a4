//! The hosts that a container names, their domains, and the options of the pod's resolver.

use super::addresses::addresses;
use super::function::{Function, global};
use super::settings::settings_of;
use crate::document::Node;
use crate::rule::cel::value::{EvalResult, Value};

pub static FUNCTIONS: &[Function] = &[
    global("hostsIn", 2, hosts_in).ours(),
    global("publicSuffix", 1, |of| Ok(Value::text(public_suffix(&of[0].str()?.to_ascii_lowercase())))).ours(),
    global("resolverOption", 3, resolver_option).giving_optional().in_a_policy(RESOLVER_OPTION_IN_A_POLICY),
];

const RESOLVER_OPTION_IN_A_POLICY: &str = concat!(
    r#"[$0.?dnsConfig.?options.orValue([]).filter(option, option.?name.orValue("").split(":")[0] == $1)"#,
    r#".map(option, option.name == $1 ? option.?value.orValue("") : "")]"#,
    r#".map(values, size(values) == 0 ? string($2) : values[size(values) - 1])"#,
    r#".filter(value, value.matches("^[0-9]{1,9}$")).map(value, int(value))[?0]"#,
);

fn hosts_in<'a>(of: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let mut uses = Vec::new();
    for setting in settings_of(&of[0], &of[1])? {
        for address in addresses(&setting.name, setting.text) {
            let fields = [
                ("host", Value::text(address.host.to_ascii_lowercase())),
                ("dots", Value::Int(address.host.matches('.').count() as i64)),
                ("scheme", Value::text(address.scheme.to_ascii_lowercase())),
                ("setting", Value::text(&setting.name)),
                ("place", setting.place.clone()),
                ("container", of[0].clone()),
                ("longRunning", Value::Bool(of[0].node().is_some_and(is_long_running))),
            ];
            let origin = setting.config_map_value.clone().map(|value| ("configMapValue", value));
            uses.push(Value::record(fields.into_iter().chain(origin)));
        }
    }
    Ok(Value::list(uses))
}

/// A regular container or a sidecar.
fn is_long_running(container: Node<'_>) -> bool {
    container.parent().is_none_or(|list| list.key() != "initContainers")
        || container.str_at(&["restartPolicy"]) == Some("Always")
}

/// By the ICANN part of the Public Suffix List; empty if that has no entry for the host.
fn public_suffix(host: &str) -> &str {
    let mut name = host.strip_suffix('.').unwrap_or(host);
    loop {
        let Some(suffix) = psl::suffix(name.as_bytes()) else { return "" };
        let text = name.get(name.len().saturating_sub(suffix.as_bytes().len())..).unwrap_or_default();
        match (suffix.typ(), text.split_once('.')) {
            (Some(psl::Type::Icann), _) => return text,
            // A company's own entry, such as github.io, lies below one of ICANN's.
            (Some(psl::Type::Private), Some((_, parent))) => name = parent,
            _ => return "",
        }
    }
}

/// The last entry of that name wins. The kubelet takes `name: "ndots:2"` for another option than its own `ndots:5`,
/// and writes the two in no fixed order, so that spelling has no known value.
fn resolver_option<'a>(of: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let (pod_spec, wanted) = (of[0].node().ok_or_else(|| of[0].type_error("a pod spec"))?, of[1].str()?);
    let name_of = |option: Node<'a>| option.str_at(&["name"]).unwrap_or_default();
    let options = pod_spec.at(&["dnsConfig", "options"]).into_iter().flat_map(Node::children);
    let Some(option) = options.filter(|option| name_of(*option).split(':').next() == Some(wanted)).last()
    else {
        return of[2].int().map(Value::Int);
    };
    let value = option.get("value").filter(|_| name_of(option) == wanted).map_or("", Node::scalar);
    let is_number = value.len() <= 9 && value.bytes().all(|byte| byte.is_ascii_digit());
    Ok(value.parse().ok().filter(|_| is_number).map_or(Value::Absent, Value::Int))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_public_suffix_is_icanns() {
        for (host, suffix) in [
            ("api.example.com", "com"),
            ("api.example.com.au.", "com.au"),
            ("example.github.io", "io"),
            ("a.b.eu-west-1.compute.amazonaws.com", "com"),
            ("db.shop.svc.cluster.local", ""),
            ("192.0.2.7", ""),
            ("a..", ""),
            ("", ""),
        ] {
            assert_eq!(super::public_suffix(host), suffix, "{host}");
        }
    }
}
