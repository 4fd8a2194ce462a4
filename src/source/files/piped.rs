//! Leads from the output of `helm template` that was piped in to the templates, if the chart is near.

use std::path::PathBuf;
use std::sync::Arc;

use super::charts;
use super::layout::CHART_FILE;
use super::sections::{Section, Sections};
use crate::disk::{InputPath, WorkingFolder};
use crate::document::Text;
use crate::memo::Memo;
use crate::model::{Origin, Site, Source, SourceMap, Trace};

/// Deep enough for `deploy/helm/charts/web/Chart.yaml`.
const DEPTH_SEARCHED: usize = 5;

#[derive(Debug)]
pub(super) struct PipedChart {
    sections: Sections,
    working_folder: WorkingFolder,
    folders_by_name: Memo<String, Option<PathBuf>>,
}

impl PipedChart {
    pub fn of(stream: &Text, working_folder: &WorkingFolder) -> Option<Self> {
        let sections = Some(Sections::of(&stream.content)).filter(|sections| !sections.0.is_empty())?;
        Some(Self { sections, working_folder: working_folder.clone(), folders_by_name: Memo::default() })
    }

    fn file(&self, section: &Section) -> Option<InputPath> {
        let (name, within) = section.split()?;
        let here = || Some(self.working_folder.path().join(name)).filter(|folder| folder.is_dir());
        let folder =
            self.folders_by_name.get_or(name.to_owned(), || self.only_chart_named(name).or_else(here))?;
        Some(folder.join(within))
            .filter(|file| file.is_file())
            .map(|file| self.working_folder.input_at(&file))
    }

    fn only_chart_named(&self, name: &str) -> Option<PathBuf> {
        let walk =
            ignore::WalkBuilder::new(self.working_folder.path()).max_depth(Some(DEPTH_SEARCHED)).build();
        let files = walk.flatten().filter(|entry| entry.file_name() == CHART_FILE);
        let folders = files.filter_map(|entry| Some(entry.path().parent()?.to_owned()));
        let mut named = folders.filter(|folder| charts::name_in_folder(folder).as_deref() == Some(name));
        named.next().filter(|_| named.next().is_none())
    }
}

fn whole(file: InputPath) -> Site {
    Site::in_text(&Arc::new(Source::new(file, None, Origin::File)), None)
}

impl SourceMap for PipedChart {
    fn trace(&self, site: &Site) -> Option<Trace> {
        let file = self.file(self.sections.at(site.span()?.start)?)?;
        Some(whole(file).into())
    }

    fn template(&self, site: &Site) -> Option<Site> {
        Some(whole(self.working_folder.input(&self.sections.at(site.span()?.start)?.template)))
    }

    fn is_helm(&self) -> bool {
        true
    }
}
