//! The exceptions that a policy honours: the annotation, and the config's entries.

use super::code::Code;
use super::options::{Name, Options};
use super::translate::Translator;
use super::types::Type;
use crate::rule::cel::Operator;

/// The list in an annotation ends where its reason starts: at a dash or a parenthesis.
const BEFORE_THE_REASON: &str = r"^[,\s]*([^-,\s–—(][^,\s–—(]*[,\s]*)*";

pub struct Exceptions {
    pub cover_the_object: Code,
    /// For a rule about pods: the names of the containers that are exempt, and those containers.
    pub containers: Option<(Code, Code)>,
}

impl Exceptions {
    /// `template` is the pod template of `object`, if the rule is about pods.
    pub fn new(
        translator: &mut Translator<'_>,
        rule: &str,
        object: &Code,
        template: Option<&Code>,
        options: &Options<'_>,
    ) -> Self {
        let words = |holder: &Code| {
            let annotation = holder
                .then(format_args!(r#".?metadata.?annotations[?"{}"].orValue("")"#, options.annotation));
            let [list, word] = [BEFORE_THE_REASON, r"[^,\s]+"].map(Code::string);
            annotation.then(format_args!(".find({list}).findAll({word})")).typed(Type::list(Type::String))
        };
        let words =
            template.map(words).iter().fold(words(object), |all, more| all.binary(Operator::Add, more));
        let ignored = translator.define("ignored", words);
        let is_listed = |word: Code| word.binary(Operator::In, &ignored);

        let name = Code::primary("name");
        let (mut whole, mut by_container) = (vec![is_listed(Code::string(rule))], Vec::new());
        by_container.push(is_listed(Code::string(&format!("{rule}:")).binary(Operator::Add, &name)));
        for entry in &options.exceptions {
            let kind = entry.kind.as_ref().map(|kind| Name::Exact(kind.to_ascii_lowercase()));
            let keys = [
                (&kind, Code::primary("request.kind.kind.lowerAscii()")),
                (&entry.name, object.then(r#".metadata.?name.orValue("")"#)),
                (&entry.container, name.clone()),
            ];
            let mut tests: Vec<Code> =
                keys.iter().filter_map(|(key, value)| Some(matches(value, key.as_ref()?))).collect();
            if let Some(namespace) = &entry.namespace {
                let own = object.then(".metadata.namespace");
                tests.extend([Code::primary(format!("has({own})")), matches(&own, namespace)]);
            }
            if entry.container.is_some() { &mut by_container } else { &mut whole }.push(Code::all(tests));
        }
        let containers = template.map(|_| {
            let pod_spec = translator.variable("podSpec");
            let lists = |keys: &[&str]| {
                keys.iter()
                    .map(|key| format!("{pod_spec}.?{key}.orValue([])"))
                    .collect::<Vec<_>>()
                    .join(" + ")
            };
            let all = format!("({})", lists(&["containers", "initContainers", "ephemeralContainers"]));
            let names =
                format!(r#"{all}.map(c, c.?name.orValue("")).filter({name}, {})"#, Code::any(by_container));
            let names = translator.define("exemptNames", Code::primary(names));
            let exempt =
                format!(r#"size({names}) == 0 ? [] : {all}.filter(c, c.?name.orValue("") in {names})"#);
            (names, translator.define("exempt", Code::primary(exempt)))
        });
        Self { cover_the_object: Code::any(whole), containers }
    }
}

fn matches(value: &Code, name: &Name) -> Code {
    match name {
        Name::Exact(text) => value.binary(Operator::Equal, &Code::string(text)),
        Name::Regex(pattern) => value.then(format_args!(".matches({})", Code::string(pattern))),
    }
}
