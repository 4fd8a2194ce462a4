//! Reads its arguments as a scan does, and runs no rule: the least that a scan could cost.

use kubectl_pitfalls::source::files;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let options =
        files::Options { paths: std::env::args().skip(1).collect(), render: false, ..Default::default() };
    let input = files::read(&options);
    println!("{} objects", input.objects.len());
    std::mem::forget(input);
}
