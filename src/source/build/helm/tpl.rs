//! Has Helm evaluate Go templates that belong to no chart, Sprig's functions included.

use serde_json::{Value, json};

use crate::document::{Text, Tree, parse_leniently};
use crate::program::error_message;
use crate::source::build::Tools;
use crate::source::build::runner::{Job, JobError, Tool};
use crate::source::build::unbuilt::Unbuilt;
use crate::source::build::workspace::Blob;

const CHART: &str = r#"{"apiVersion": "v2", "name": "templates", "version": "1.0.0"}"#;
/// The input is a file and not values, since Helm would drop a null there.
const TEMPLATE: &str = r#"{{- $input := .Files.Get "input.json" | fromJson }}
{{- range $parameters := $input.parameters }}
---
{{- $results := list }}
{{- range $input.templates }}{{ $results = append $results (tpl . $parameters) }}{{ end }}
results: {{ toJson $results }}
{{- end }}"#;

/// For each set of parameters, what each template gives.
pub fn evaluate_templates(
    templates: &[&str],
    parameters: &[Value],
    tools: &Tools,
) -> Result<Vec<Vec<String>>, Unbuilt> {
    if templates.is_empty() || parameters.is_empty() {
        return Ok(vec![Vec::new(); parameters.len()]);
    }
    let input = json!({"templates": templates, "parameters": parameters}).to_string();
    let files = [("Chart.yaml", CHART), ("templates/all.yaml", TEMPLATE), ("input.json", &input)];
    let files = files.map(|(name, text)| (name.into(), Blob::new(text))).into();
    let job = Job { tool: Tool::Helm, arguments: vec![".".to_owned()], files, is_online: false };
    let text = tools.runner.run(&job).map_err(|error| match error {
        JobError::NoAnswer(unbuilt) => unbuilt,
        JobError::Failed(stderr) => {
            let cause = stderr
                .split("\n\nUse --debug")
                .next()
                .and_then(|it| it.rsplit("gotpl:").next())
                .unwrap_or_default();
            Unbuilt::unsupported(format!(
                "Helm cannot evaluate its template: {}",
                error_message(cause, |it| it)
            ))
        }
    })?;
    let results =
        |tree: &Tree| Some(tree.root().get("results")?.children().map(|it| it.scalar().to_owned()).collect());
    let all: Vec<Vec<String>> =
        parse_leniently(Text::new(text.content.clone())).iter().filter_map(results).collect();
    let is_whole =
        all.len() == parameters.len() && all.iter().all(|results| results.len() == templates.len());
    if is_whole { Ok(all) } else { Err(Unbuilt::unsupported("Helm cannot evaluate its template")) }
}
