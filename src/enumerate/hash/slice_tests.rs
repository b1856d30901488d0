//! Slices of a few entries change no figure, and a checkpoint in slices resumes whole.

use crate::board::Problem;
use crate::enumerate::{Column, Overrides};
use crate::questions::{count, levels};
use crate::runtime::{Backend, Method, Options};

fn options(method: Method, slice_entries: Option<usize>) -> Options {
    Options { method, backend: Backend::Cpu, ..Options::default() }
        .with(Overrides { slice_entries, ..Overrides::default() })
}

fn problems() -> [Problem; 3] {
    let scattered = |board: &str, pegs: &str| {
        let problem = Problem::named(board).unwrap();
        let start = problem.board().position(pegs).unwrap();
        problem.with_start(start).unwrap()
    };
    [
        scattered("rectangle:11x11", "e5,f5,g5,e6,f6,g6,e7,f7,g7,d5,d6,d7,h6,f4"),
        scattered("rectangle:8x8", "c3,d3,e3,c4,d4,e4,f4,c5,d5,e5,f5,d6,b4"),
        Problem::named("triangle:6").unwrap().finish_on("a1").unwrap(),
    ]
}

#[test]
fn tiny_slices_give_the_sort_methods_tables() {
    let columns = [Column::all(false), &[Column::Fingerprint]].concat();
    for problem in problems() {
        let expected = levels(&problem, &columns, &options(Method::Sort, None)).unwrap().rows;
        assert!(expected.iter().any(|row| row.figures[1] > 2000u32.into()));
        for most in [9, 200] {
            assert_eq!(
                levels(&problem, &columns, &options(Method::Hash, Some(most))).unwrap().rows,
                expected,
                "{most}"
            );
        }
    }
}

#[test]
fn paths_are_summed_and_joined_in_slices() {
    let (folder, [.., problem]) = (tempfile::tempdir().unwrap(), problems());
    let sliced = Options { work_dir: Some(folder.path().into()), ..options(Method::Bitmap, Some(9)) };
    let expected = count(&problem, &options(Method::Sort, None)).unwrap().solutions;
    assert_eq!(count(&problem, &sliced).unwrap().solutions, expected);
}

fn assert_resumes(backend: Backend) {
    let columns = [Column::Paths, Column::Fingerprint];
    for problem in problems() {
        let folder = tempfile::tempdir().unwrap();
        let sliced = Options { work_dir: Some(folder.path().into()), ..options(Method::Hash, Some(9)) };
        levels(&problem, &columns, &Options { depth: Some(7), ..sliced.clone() }).unwrap();
        let resumed =
            levels(&problem, &columns, &Options { backend, ..sliced }.with(Overrides::default())).unwrap();
        let expected = levels(&problem, &columns, &options(Method::Sort, None)).unwrap().rows;
        assert_eq!((resumed.rows, resumed.run.resumed_at), (expected, Some(7)));
    }
}

#[test]
fn slices_resume_with_a_larger_budget() {
    assert_resumes(Backend::Cpu);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn slices_resume_on_a_gpu() {
    assert_resumes(Backend::Gpu);
}
