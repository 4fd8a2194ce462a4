//! The generators of an ApplicationSet that need nothing but the repository.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use serde_json::{Value, json};

use super::template::{Parameters, Templates};
use crate::source::build::derived::{Composition, embedded};
use crate::source::build::field::Field;
use crate::source::build::unbuilt::Unbuilt;
use crate::source::cluster::Selector;
use crate::source::roots::repository::{Ownership, Repository, elsewhere};

pub(super) struct Generators<'a> {
    pub templates: Templates<'a>,
    pub repository: &'a Repository,
    /// The file that declares the set.
    pub file: &'a Path,
    /// The files that gave parameters.
    pub inputs: Vec<PathBuf>,
}

/// The one entry of a generator that says which kind it is.
pub(super) fn kind_of(generator: &Field) -> Option<Field> {
    generator.children().find(|entry| entry.node().key() != "selector")
}

impl Generators<'_> {
    pub fn parameters(&mut self, generator: &Field) -> Result<Vec<Parameters>, Unbuilt> {
        let settings =
            kind_of(generator).ok_or_else(|| Unbuilt::broken("a generator is empty").at(generator.site()))?;
        let mut all = match settings.node().key() {
            "list" => self.list(&settings),
            "git" => self.git(&settings)?,
            "matrix" => self.matrix(&settings)?,
            other => {
                return Err(Unbuilt::unsupported(format!(
                    "its generator `{other}` needs more than the repository"
                )));
            }
        };
        if let Some(selector) = generator.get("selector").map(|selector| Selector::read(selector.node())) {
            let flat = Templates { is_go: false, ..self.templates };
            all.retain(|parameters| {
                let mut labels = Parameters::new();
                flat.add(&mut labels, "", Value::Object(parameters.clone()));
                selector.matches_labels(|key| labels.get(key)?.as_str())
            });
        }
        Ok(all)
    }

    fn list(&self, list: &Field) -> Vec<Parameters> {
        let from_text = list.get("elementsYaml").into_iter().flat_map(|text| embedded(&text).documents);
        let from_text = from_text.flat_map(|document| Field::root(&document).children().collect::<Vec<_>>());
        list.items("elements")
            .into_iter()
            .chain(from_text)
            .map(|element| self.parameters_in(element.json()))
            .collect()
    }

    /// The second may use the parameters of the first, which wins a clash.
    fn matrix(&mut self, matrix: &Field) -> Result<Vec<Parameters>, Unbuilt> {
        let [first, second] = &matrix.items("generators")[..] else {
            return Err(Unbuilt::broken("a matrix takes exactly two generators").at(matrix.site()));
        };
        let (outer, mut product) = (self.parameters(first)?, Vec::new());
        // These are templates over the second generator's own parameters.
        let mut template = second.json();
        let own_values = template.pointer_mut("/git/values").map(Value::take);
        for (outer, mut filled) in outer.iter().zip(self.templates.fill(&template, &outer)?) {
            filled
                .pointer_mut("/git/values")
                .zip(own_values.clone())
                .into_iter()
                .for_each(|(place, values)| *place = values);
            for inner in self.parameters(&Composition::new(filled, second).finish())? {
                let mut both = Composition::new(inner.into(), second);
                both.merge(outer.clone().into(), first);
                product.extend(both.json.as_object().cloned());
            }
        }
        Ok(product)
    }

    fn git(&mut self, git: &Field) -> Result<Vec<Parameters>, Unbuilt> {
        let (url, of_folders) = (git.text("repoURL"), git.get("directories").is_some());
        let (base, matching) = self.matching(git, of_folders)?;
        if matching.is_empty() && self.repository.ownership(url) != Ownership::Ours {
            return Err(elsewhere(url));
        }
        let mut all = Vec::new();
        for path in matching {
            let (folder, file) = if of_folders {
                (path.as_str(), None)
            } else {
                path.rsplit_once('/')
                    .map_or((".", Some(path.as_str())), |(folder, file)| (folder, Some(file)))
            };
            let contents = if of_folders { vec![json!({})] } else { self.contents(&base, &path)? };
            for content in contents {
                let mut parameters = self.parameters_in(content);
                self.add_path(&mut parameters, git.text("pathParamPrefix"), folder, file);
                all.push(parameters);
            }
        }
        if let Some(values) = git.get("values") {
            let filled = self.templates.fill(&values.json(), &all)?;
            all.iter_mut()
                .zip(filled)
                .for_each(|(parameters, values)| self.templates.add(parameters, "values", values));
        }
        Ok(all)
    }

    /// The folder that the patterns count from, and the paths that they select.
    fn matching(&self, git: &Field, of_folders: bool) -> Result<(PathBuf, BTreeSet<String>), Unbuilt> {
        let (url, top) = (git.text("repoURL"), &self.repository.checkout.top);
        if self.repository.ownership(url) == Ownership::Other {
            return Err(elsewhere(url));
        }
        let pattern = |entry: &Field| {
            let glob = GlobBuilder::new(entry.text("path")?.trim_start_matches("./"))
                .literal_separator(of_folders)
                .build()
                .ok()?;
            Some((glob.compile_matcher(), entry.is_true("exclude")))
        };
        let patterns: Vec<_> =
            git.items(if of_folders { "directories" } else { "files" }).iter().filter_map(pattern).collect();
        let is_selected = |path: &str| {
            let matching = || patterns.iter().filter(|(glob, _)| glob.is_match(path));
            matching().next().is_some() && matching().all(|(_, is_excluded)| !is_excluded)
        };
        let below = |base: PathBuf| {
            let paths = self.repository.paths_below(&base);
            let relative = if of_folders { &paths.folders } else { &paths.files }.iter();
            let visible =
                relative.filter(|path| !of_folders || !path.split('/').any(|part| part.starts_with('.')));
            let selected: BTreeSet<String> = visible.filter(|path| is_selected(path)).cloned().collect();
            (!selected.is_empty()).then_some((base, selected))
        };
        Ok(self
            .repository
            .bases(self.file)
            .into_iter()
            .find_map(below)
            .unwrap_or((top.clone(), BTreeSet::new())))
    }

    /// A list gives one set of parameters for each item.
    fn contents(&mut self, base: &Path, path: &str) -> Result<Vec<Value>, Unbuilt> {
        let file = self.repository.checkout.find_file(base, path)?;
        let parsed = self.templates.tools.workspace.parse(&file);
        self.inputs.push(file);
        if let Some((message, site)) = parsed.fault() {
            return Err(
                Unbuilt::broken(format!("a file of its generator cannot be read: {message}")).at(site)
            );
        }
        Ok(match parsed.documents.first().map_or(json!({}), |document| document.node().to_json()) {
            Value::Array(items) => items,
            one => vec![one],
        })
    }

    fn parameters_in(&self, content: Value) -> Parameters {
        let mut parameters = Parameters::new();
        self.templates.add(&mut parameters, "", content);
        parameters
    }

    fn add_path(&self, parameters: &mut Parameters, prefix: Option<&str>, folder: &str, file: Option<&str>) {
        let (name, segments) =
            (folder.rsplit('/').next().unwrap_or_default(), Vec::from_iter(folder.split('/')));
        let mut parts = vec![("basename", name.to_owned()), ("basenameNormalized", normalised(name))];
        parts.extend(
            file.into_iter()
                .flat_map(|file| [("filename", file.to_owned()), ("filenameNormalized", normalised(file))]),
        );
        let parts = parts.into_iter().map(|(key, value)| (key, Value::from(value)));
        if self.templates.is_go {
            let path: Value = parts.chain([("path", folder.into()), ("segments", segments.into())]).collect();
            let (key, value) =
                prefix.map_or_else(|| ("path", path.clone()), |prefix| (prefix, json!({"path": path})));
            parameters.insert(key.to_owned(), value);
            return;
        }
        let path = prefix.map_or_else(|| "path".to_owned(), |prefix| format!("{prefix}.path"));
        parameters.extend(parts.map(|(key, value)| (format!("{path}.{key}"), value)));
        parameters.extend(
            segments.iter().enumerate().map(|(at, segment)| (format!("{path}[{at}]"), Value::from(*segment))),
        );
        parameters.insert(path, folder.into());
    }
}

/// As a DNS name.
fn normalised(name: &str) -> String {
    let name = name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '-', "-");
    name.trim_matches(['-', '.']).to_owned()
}
