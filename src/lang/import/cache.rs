//! What the turns of one `import each` work out once and share.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type Entries = HashMap<(TypeId, String), Arc<dyn Any + Send + Sync>>;

/// Values by their type and a key, such as a parsed file by its path.
#[derive(Default)]
pub struct SharedCache(Mutex<Entries>);

impl SharedCache {
    /// An error is not kept. No thread waits for another, since `make` may itself use the thread
    /// pool, so two threads can both make a value.
    pub fn get_or_make<T: Any + Send + Sync, E>(
        &self,
        key: &str,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let key = (TypeId::of::<T>(), key.to_owned());
        let known = self.entries().get(&key).cloned();
        if let Some(known) = known.and_then(|value| value.downcast().ok()) {
            return Ok(known);
        }
        let made = Arc::new(make()?);
        self.entries().insert(key, made.clone());
        Ok(made)
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
