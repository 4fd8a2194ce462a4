//! Reads a request: its files as they lie, then every root that they feed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rustc_hash::FxHashSet;

use super::assemble::assemble;
use super::attempt::{Candidate, Subject};
use super::catalog::{Catalog, Provenance};
use super::context::Context;
use super::discovery::{Discovery, is_declaration};
use super::plan::DECLARING_GROUPS;
use super::prepare::target_namespace;
use super::scope::Scope;
use super::survivors::survivors;
use super::unclaimed::{Lying, Unclaimed, start};
use super::usage;
use crate::disk::paths;
use crate::model::{Input, Problem, ProblemReason, SkipReason, Skipped};
use crate::source::build::field::Field;
use crate::source::build::helm::Values;
use crate::source::build::workspace::{Blob, Workspace};
use crate::source::build::{Runner, Tools};
use crate::source::files::read::{self as files, Part, Written};
use crate::source::files::reading::Reading;
use crate::source::files::{Options, Request, UsageError, charts, layout, load};

/// A larger file that the user did not name is data, and declares no root.
const LARGEST_UNNAMED: u64 = 16 << 20;

/// It can read one request several times. A build whose input is the same as before is not run again.
pub struct Reader(Arc<Runner>);

impl Reader {
    pub fn new(request: &Request) -> Self {
        Self(Arc::new(Runner::new(
            request.cache.as_ref().map(|folder| request.working_folder.path().join(folder)),
        )))
    }

    pub fn read(&self, options: &Options<'_>) -> Result<Input, UsageError> {
        read_with(options, &self.0)
    }
}

fn read_with(options: &Options<'_>, runner: &Arc<Runner>) -> Result<Input, UsageError> {
    usage::check_standard_input(options)?;
    let named = files::read(options, Reading::under(options), |_| true);
    let names_a_chart = named.charts.iter().any(|chart| chart.is_named);
    usage::check_values(options, names_a_chart)?;
    if names_a_chart {
        usage::check_filenames(options, &named.parts)?;
    }
    if !options.request.render {
        return Ok(unrendered(named));
    }
    let tools = Arc::new(Tools { workspace: Workspace::new(options), runner: runner.clone() });
    match command_line_values(options.request, &tools) {
        Ok(values) => build(named, values, tools, options),
        Err(problem) => Ok(problem.into()),
    }
}

fn build(
    named: Written,
    values: Vec<Values>,
    tools: Arc<Tools>,
    options: &Options<'_>,
) -> Result<Input, UsageError> {
    let scope = Scope::new(options);
    let around = surroundings(&named, &scope, options);
    let parts =
        || named.parts.iter().map(|part| (part, true)).chain(around.parts.iter().map(|part| (part, false)));
    let context =
        Context::new(options, tools, &scope, values, parts().flat_map(|(part, _)| &part.input.objects));

    let (mut catalog, mut declarations) = (Catalog::default(), Vec::new());
    for (part, is_named) in parts() {
        let provenance = || Provenance { is_named, ..Provenance::default() };
        for object in &part.input.objects {
            catalog.add(object, provenance);
            let candidate =
                || Candidate { subject: Subject::Declared(Field::root(object)), provenance: provenance() };
            declarations.extend(
                is_declaration(object).then(|| Lying { candidate: candidate(), file: part.file.clone() }),
            );
        }
    }
    let kustomizations: BTreeSet<PathBuf> =
        named.kustomizations.iter().chain(&around.kustomizations).cloned().collect();
    // Of two with one folder, the named one comes last and stays.
    let charts: IndexMap<_, _> = around
        .charts
        .iter()
        .chain(&named.charts)
        .map(|chart| (chart.target.clone(), chart.clone()))
        .collect();
    let (mut input, mut built_by_name) = (Input::default(), Vec::new());
    for given in &options.request.kustomizations {
        match kustomization_folder(&options.request.working_folder.path().join(given)) {
            Ok(folder) => built_by_name.push(folder),
            Err(error) => {
                input.add_problem(load::problem(&options.request.working_folder.input(given), &error))
            }
        }
    }
    let built_by_name = BTreeSet::from_iter(built_by_name)
        .into_iter()
        .map(|folder| start(Subject::Kustomization { folder, is_named: true }));

    let progress = progress_bar(options.request);
    let unclaimed = Unclaimed::new(declarations, &kustomizations, charts.into_values().collect(), &context);
    let roots =
        survivors(Discovery::new(&context, catalog, unclaimed, &progress).run(built_by_name.collect()));
    let listed: FxHashSet<PathBuf> = kustomizations
        .iter()
        .flat_map(|it| context.layer(it).own_inputs().cloned().collect::<Vec<_>>())
        .collect();
    let is_unlisted = |file: &Path| {
        file.parent().is_some_and(|folder| kustomizations.contains(folder)) && !listed.contains(file)
    };
    let evidence = if scope.is_hook { around.parts } else { Vec::new() };
    let mut all = assemble(named.parts, evidence, roots, is_unlisted, &context)?;
    all.append(input);
    Ok(all)
}

/// The rest of the repository, as far as it may hold a root that uses a named file, or what such a root refers to.
fn surroundings(named: &Written, scope: &Scope, options: &Options<'_>) -> Written {
    let working_folder = &options.request.working_folder;
    let tops = scope.surroundings(working_folder.path());
    let paths = tops
        .iter()
        .map(|top| paths::relative(top, working_folder.path()))
        .map(|path| Path::new(".").join(path));
    let request =
        Request::new(working_folder.clone(), paths.map(|path| path.components().collect()).collect());
    let read = |is_wanted: &(dyn Fn(&Path) -> bool + Sync)| {
        let reading = Reading { reports: &|_| false, ..Reading::under(options) };
        let is_small = |file: &Path| file.metadata().is_ok_and(|it| it.len() <= LARGEST_UNNAMED);
        files::read(&Options { request: &request, ..*options }, reading, |file| {
            !scope.holds(file) && is_small(file) && is_wanted(file)
        })
    };
    let has_roots = |written: &Written| {
        let declares =
            written.parts.iter().flat_map(|part| &part.input.objects).any(|object| is_declaration(object));
        declares || !written.kustomizations.is_empty() || !written.charts.is_empty()
    };
    let declares = |file: &Path| {
        load::bytes(file)
            .map(Blob::new)
            .is_ok_and(|it| DECLARING_GROUPS.iter().any(|group| it.contains(group)))
    };
    let needs_evidence = scope.is_hook && named.parts.iter().any(|part| !part.input.objects.is_empty());
    let mut around = read(&|file| needs_evidence || declares(file));
    // Only a root needs the other files, for its ConfigMaps and for the APIs that its chart may ask about.
    let has_declarations =
        around.parts.iter().flat_map(|part| &part.input.objects).any(|object| is_declaration(object));
    if !needs_evidence
        && !tops.is_empty()
        && (has_declarations || has_roots(named) || scope.is_hook && has_roots(&around))
    {
        around = read(&|_| true);
    }
    around.charts.iter_mut().for_each(|chart| chart.is_named = false);
    around.kustomizations.extend(named.kustomizations_above.iter().filter(|it| !scope.excludes(it)).cloned());
    around
}

/// `-k` takes the folder, or the kustomization file in it.
fn kustomization_folder(path: &Path) -> std::io::Result<PathBuf> {
    let is_file = layout::KUSTOMIZATION_FILES.iter().any(|name| path.ends_with(name)) && path.is_file();
    path.parent().filter(|_| is_file).unwrap_or(path).canonicalize()
}

/// Standard input and pipes can be read only once, and Helm runs for each chart.
fn command_line_values(request: &Request, tools: &Tools) -> Result<Vec<Values>, Problem> {
    let document = |given: &PathBuf| {
        let path = request.working_folder.path().join(given);
        let is_stdin = given.as_os_str() == "-" || given.as_os_str() == "/dev/stdin";
        let is_descriptor = path.starts_with("/dev") || path.starts_with("/proc");
        if let Some(file) =
            path.canonicalize().ok().filter(|file| file.is_file() && !is_stdin && !is_descriptor)
        {
            return Values::file(&file, &tools.workspace).map_err(|it| {
                Problem::new(ProblemReason::Syntax, it.message).at(it.site.and_then(|site| site.location()))
            });
        }
        let text = load::stream(Some(path.as_path()).filter(|_| !is_stdin));
        let text = text.map_err(|error| load::problem(&request.working_folder.input(given), &error))?;
        Ok(Values::Document { blob: Blob::new(text.content), written: None })
    };
    let sets = request
        .sets
        .iter()
        .map(|set| Ok(Values::Set { flag: set.flag, argument: set.argument.clone(), written: None }));
    request.values.iter().map(document).chain(sets).collect()
}

/// `--no-render`: each file as it lies, and a skip for each chart and declaration.
fn unrendered(Written { parts, charts, .. }: Written) -> Input {
    let mut input = Input::default();
    let skip = |path, what: &str| {
        Skipped::file(SkipReason::NotRendered, &path, format!("{what}, left unrendered by --no-render"))
    };
    let mut skipped = Vec::new();
    for Part { input: part, .. } in parts {
        for object in part.objects.iter().filter(|object| is_declaration(object)) {
            let namespace = target_namespace(object);
            let entry = skip(object.source.path.clone(), &format!("{} {}", object.kind, object.name))
                .in_namespace(namespace);
            skipped.push(Skipped { object: Some(format!("{}/{}", object.kind, object.name)), ..entry });
        }
        input.append(part);
    }
    skipped.extend(
        charts
            .into_iter()
            .filter(|chart| !charts::is_library(&chart.target))
            .map(|chart| skip(chart.path, "a chart")),
    );
    input.roots.found = skipped.len();
    skipped.into_iter().for_each(|entry| input.add_skipped(entry));
    input
}

/// It is drawn once there is something to build, and clears itself when dropped.
fn progress_bar(request: &Request) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} building [{bar:20}] {pos}/{len} {wide_msg}");
    let bar = request.progress.add(ProgressBar::new(0).with_finish(ProgressFinish::AndClear));
    bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "));
    bar
}
