//! Holds one value of each type, so that what is costly to build is built once.

use std::any::Any;
use std::sync::{Arc, Mutex};

use super::lock;

#[derive(Default)]
pub(crate) struct Memo(Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

impl Memo {
    pub fn get<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        lock(&self.0).iter().find_map(|value| value.clone().downcast().ok())
    }

    /// Removes the value of that type and gives it, if there is one.
    pub fn take<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.get().inspect(|_| lock(&self.0).retain(|value| !value.is::<T>()))
    }

    pub fn put<T: Any + Send + Sync>(&self, value: impl Into<Arc<T>>) -> Arc<T> {
        let value = value.into();
        lock(&self.0).push(value.clone());
        value
    }

    pub fn clear(&self) {
        lock(&self.0).clear();
    }
}
