//! Whole enumerations of the English board on the CPU. `pegcount bench` compares them with a GPU.

use pegcount::{Backend, Column, Method, Options, Problem};

fn main() {
    divan::main();
}

fn options(method: Method, threads: usize) -> Options {
    let mut options = Options::default();
    (options.backend, options.method, options.threads) = (Backend::Cpu, method, Some(threads));
    options
}

#[divan::bench(args = [1, 2], sample_count = 5)]
fn orbits_and_paths_by_hash(threads: usize) -> pegcount::Levels {
    let columns = [Column::UpToSymmetry, Column::Paths];
    pegcount::levels(&Problem::named("english").unwrap(), &columns, &options(Method::Hash, threads)).unwrap()
}

#[divan::bench(args = [1, 2], sample_count = 10)]
fn positions_and_orbits_by_bitmap(threads: usize) -> pegcount::Levels {
    let columns = [Column::Positions, Column::UpToSymmetry];
    pegcount::levels(&Problem::named("english").unwrap(), &columns, &options(Method::Bitmap, threads))
        .unwrap()
}

#[divan::bench(args = [Method::Bitmap, Method::Hash], sample_count = 5)]
fn central_solutions(method: Method) -> pegcount::Count {
    pegcount::count(&Problem::named("english").unwrap().finish_on("d4").unwrap(), &options(method, 2))
        .unwrap()
}
