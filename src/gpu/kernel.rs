//! Kernels, and the lists of jobs that they work through. Its twin is shaders/helpers/jobs.wgsl.

/// The text of a kernel: the helpers that all kernels share, then the given files under shaders/.
macro_rules! wgsl {
    ($($file:literal),*) => {
        $crate::gpu::wgsl!(@join "helpers/faults.wgsl", "helpers/jobs.wgsl" $(, $file)*)
    };
    (@join $($file:literal),*) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $file))),*)
    };
}
pub(crate) use wgsl;

/// The default of `LANES` in the shaders.
pub(crate) const LANES: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Read,
    Write,
}

/// One shader. Its entry point is `main`.
pub(crate) struct Kernel {
    pub name: &'static str,
    pub text: &'static str,
    /// Its own buffers, which are bound from 3 on.
    pub buffers: &'static [Access],
    /// About how many elements of a job one workgroup should take.
    pub elements_per_workgroup: usize,
    /// The invocations of a workgroup on a card. A software adapter pays for idle ones, so it always has `LANES`.
    pub lanes: u32,
    /// A switch of shaders/helpers/faults.wgsl that breaks it.
    pub fault: &'static str,
}

/// The values of some of a kernel's `override` constants.
pub(crate) type Constants = Vec<(&'static str, u32)>;

/// Many jobs of `N` words for one kernel, so that they cost one dispatch.
#[derive(Default)]
pub(crate) struct Jobs<const N: usize> {
    pub(super) records: Vec<[u32; N]>,
    /// The elements of all jobs, and of the largest.
    elements: usize,
    most: usize,
    /// The words of their inputs and outputs, for the profile.
    pub(super) moved: usize,
}

impl<const N: usize> Jobs<N> {
    pub fn one(record: [u32; N], elements: usize, moved: usize) -> Self {
        Self { records: vec![record], elements, most: elements, moved }
    }

    /// The jobs of several lists, one list after another.
    pub fn joined<'a>(lists: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let records = Vec::with_capacity(lists.clone().map(Self::len).sum());
        lists.fold(Self { records, elements: 0, most: 0, moved: 0 }, |mut all, list| {
            all.records.extend(&list.records);
            all.elements += list.elements;
            Self { most: all.most.max(list.most), moved: all.moved + list.moved, ..all }
        })
    }

    /// Adds a job with so many elements, which reads and writes so many words.
    #[inline]
    pub fn push(&mut self, record: [u32; N], elements: usize, moved: usize) {
        self.records.push(record);
        self.elements += elements;
        self.most = self.most.max(elements);
        self.moved += moved;
    }

    /// Adds jobs that are all of one size.
    #[inline]
    pub fn extend(&mut self, records: impl Iterator<Item = [u32; N]>, elements: usize, moved: usize) {
        let before = self.len();
        self.records.extend(records);
        let count = self.len() - before;
        self.elements += count * elements;
        self.most = self.most.max(elements);
        self.moved += count * moved;
    }

    pub fn clear(&mut self) {
        self.records.clear();
        (self.elements, self.most, self.moved) = (0, 0, 0);
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// How many workgroups share each job. None takes more than eight times `elements_per_workgroup`, which bounds
    /// its loops.
    pub(super) fn splits(&self, elements_per_workgroup: usize) -> usize {
        self.elements
            .div_ceil(elements_per_workgroup * self.len().max(1))
            .max(self.most.div_ceil(8 * elements_per_workgroup))
            .max(1)
    }
}
