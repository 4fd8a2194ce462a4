//! Files, folders, stdin, charts and kustomizations, read into an `Input`.

mod embedded;
mod manifest;
mod objects;
mod options;
mod remarks;
mod secrets;
mod shape;
mod text_fields;

use std::path::PathBuf;
use std::sync::Arc;

pub use embedded::embedded_configs;
pub use options::{ChartValues, Exclude, Options};

use crate::document::Text;
use crate::model::{Input, Location, Origin, Problem, Source, WorkloadKinds};
use manifest::Reading;

pub fn read(options: &Options) -> Input {
    let mut input = Input::default();
    let reading = Reading { namespace: options.namespace.as_deref(), ..Reading::named(&options.workloads) };
    for path in &options.paths {
        let (name, bytes, origin) = if path == "-" {
            let mut bytes = Vec::new();
            let read = std::io::Read::read_to_end(&mut std::io::stdin(), &mut bytes);
            ("<stdin>", read.map(|_| bytes), Origin::Stream)
        } else {
            (path.as_str(), std::fs::read(path), Origin::File(std::path::absolute(path).unwrap_or_default()))
        };
        match bytes {
            Ok(bytes) => {
                let unit = Arc::new(PathBuf::from(name).parent().map(PathBuf::from).unwrap_or_default());
                let text = Some(Arc::new(Text::decode(bytes)));
                append(&mut input, manifest::read(Source { name: name.into(), unit, text, origin }, reading));
            }
            Err(error) => input.problems.push(Problem {
                message: error.to_string(),
                location: Some(Location { file: name.into(), place: None }),
            }),
        }
    }
    input
}

/// One stream, as if it came on stdin.
pub fn read_text(name: &str, bytes: Vec<u8>, workloads: &WorkloadKinds) -> Input {
    let text = Some(Arc::new(Text::decode(bytes)));
    let source = Source { name: name.to_owned(), unit: Arc::new(name.into()), text, origin: Origin::Stream };
    manifest::read(source, Reading::named(workloads))
}

/// A file that `read` gave, with other bytes in its place.
pub fn reread(old: &Source, bytes: Vec<u8>, options: &Options) -> Input {
    let origin = match &old.origin {
        Origin::File(path) => Origin::File(path.clone()),
        _ => Origin::Stream,
    };
    let text = Some(Arc::new(Text::decode(bytes)));
    let reading = Reading { namespace: options.namespace.as_deref(), ..Reading::named(&options.workloads) };
    manifest::read(Source { name: old.name.clone(), unit: old.unit.clone(), text, origin }, reading)
}

fn append(input: &mut Input, mut part: Input) {
    input.objects.append(&mut part.objects);
    input.remarks.append(&mut part.remarks);
    input.problems.append(&mut part.problems);
    input.skipped.append(&mut part.skipped);
    input.sources.append(&mut part.sources);
    input.other_documents += part.other_documents;
    input.coverage.has_gaps |= part.coverage.has_gaps;
}
