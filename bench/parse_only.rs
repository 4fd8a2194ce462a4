//! Reads its arguments as a scan does, and runs no rule: the least that a scan could cost.

use kubectl_pitfalls::disk::WorkingFolder;
use kubectl_pitfalls::model::WorkloadKinds;
use kubectl_pitfalls::source::{Reader, files};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::io::Result<()> {
    let paths = std::env::args_os().skip(1).map(Into::into).collect();
    let request = files::Request::new(WorkingFolder::new(&std::env::current_dir()?), paths);
    let request = files::Request { render: false, ..request };
    let input = Reader::new(&request)
        .read(&files::Options::new(&request, &WorkloadKinds::default()))
        .map_err(std::io::Error::other)?;
    println!("{} objects", input.objects.len());
    std::mem::forget(input);
    Ok(())
}
