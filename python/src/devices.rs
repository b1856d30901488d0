//! The test of the kernels.

use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::job::Job;
use crate::keywords::Keywords;

#[derive(IntoPyObject)]
struct KernelTest {
    device: String,
    kernel: &'static str,
    passed: bool,
    difference: Option<String>,
}

#[pyfunction(signature = (**given))]
pub fn test_kernels<'py>(py: Python<'py>, given: Option<Bound<'py, PyDict>>) -> PyResult<Job> {
    Job::answer(Keywords::new(py, given)?.settings()?, |options| {
        let row = |pegcount::KernelTest { device, kernel, difference, .. }| KernelTest {
            device,
            kernel,
            passed: difference.is_none(),
            difference,
        };
        Ok(Vec::from_iter(pegcount::test_kernels(options)?.into_iter().map(row)))
    })
}
