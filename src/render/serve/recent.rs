//! A small cache of values that take long to make.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use tokio::sync::OnceCell;

/// A new snapshot or index shows within this time.
pub(super) const LISTING_LASTS: Duration = Duration::from_secs(2);

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

type Slot<V> = Arc<OnceCell<Arc<V>>>;

/// The values that were last asked for. Each is made once, however many ask for it meanwhile.
pub(super) struct Recent<K, V> {
    capacity: usize,
    slots: Mutex<VecDeque<(K, Slot<V>)>>,
}

impl<K: PartialEq, V: Send + Sync + 'static> Recent<K, V> {
    pub(super) fn new(capacity: usize) -> Self {
        Self { capacity, slots: Mutex::default() }
    }

    pub(super) fn clear(&self) {
        lock(&self.slots).clear();
    }

    pub(super) async fn get<F: Future<Output = Result<V>> + Send + 'static>(
        &self,
        key: K,
        make: impl FnOnce() -> F,
    ) -> Result<Arc<V>> {
        let slot = {
            let mut slots = lock(&self.slots);
            let known = slots.iter().position(|(own, _)| *own == key).and_then(|place| slots.remove(place));
            let slot = known.map(|(_, slot)| slot).unwrap_or_default();
            slots.push_front((key, Arc::clone(&slot)));
            slots.truncate(self.capacity);
            slot
        };
        // If the client who began it leaves, the next one who waits begins again.
        slot.get_or_try_init(|| async { make().await.map(Arc::new) }).await.cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_least_recent_value_goes_and_a_failure_is_not_kept() {
        let recent = Recent::new(2);
        let get = async |key: char, value: u8| *recent.get(key, || async move { Ok(value) }).await.unwrap();
        assert_eq!([get('a', 1).await, get('b', 2).await, get('a', 3).await, get('c', 4).await], [1, 2, 1, 4]);
        assert!(recent.get('a', || async { anyhow::bail!("unused") }).await.is_ok());
        assert!(recent.get('b', || async { anyhow::bail!("gone") }).await.is_err());
        assert_eq!(get('b', 5).await, 5);
    }
}
