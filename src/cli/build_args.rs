//! The flags that say how roots are built, for every command that builds them.

use std::path::PathBuf;

use clap::ValueHint;
use etcetera::BaseStrategy;
use indicatif::MultiProgress;

use crate::source::files;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Building")]
pub struct BuildArgs {
    /// Read files as they lie, and start neither Helm nor Kustomize
    #[arg(long)]
    pub no_render: bool,
    /// A folder with the charts that releases and dependencies name; repeatable
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    chart_dir: Vec<PathBuf>,
    /// Download missing charts into the cache, and build remote bases
    #[arg(long)]
    fetch: bool,
    /// The release name for a chart that nothing installs [default: release-name]
    #[arg(long, value_name = "NAME")]
    release_name: Option<String>,
    /// More APIs for charts to find, such as monitoring.coreos.com/v1; repeatable or comma-separated
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    api_versions: Vec<String>,
    /// Where builds and downloaded charts are kept [default: the user's cache folder]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    cache_dir: Option<PathBuf>,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
}

impl BuildArgs {
    pub fn apply(&self, request: files::Request) -> files::Request {
        let users = || {
            Some(etcetera::base_strategy::choose_native_strategy().ok()?.cache_dir().join("kubectl-pitfalls"))
        };
        files::Request {
            render: !self.no_render,
            chart_folders: self.chart_dir.clone(),
            fetch: self.fetch,
            release_name: self.release_name.clone(),
            api_versions: self.api_versions.clone(),
            cache: self.cache_dir.clone().or_else(users).filter(|_| !self.no_cache),
            progress: MultiProgress::new(),
            ..request
        }
    }
}
