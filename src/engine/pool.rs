//! The memory of a job's operators.
//!
//! DataFusion's fair pool gives each operator that can spill an equal share, even if the others need none of theirs.
//! A plan has dozens, and one large batch then fits in no share. Here the first third goes to whoever asks.

use datafusion::common::Result;
use datafusion::execution::memory_pool::{FairSpillPool, MemoryConsumer, MemoryLimit, MemoryPool, MemoryReservation};

#[derive(Debug)]
pub(super) struct Pool {
    fair: FairSpillPool,
    free_for_all: usize,
}

impl Pool {
    pub(super) fn new(bytes: usize) -> Self {
        Self { fair: FairSpillPool::new(bytes), free_for_all: bytes / 3 }
    }
}

impl std::fmt::Display for Pool {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.fair.fmt(formatter)
    }
}

impl MemoryPool for Pool {
    fn name(&self) -> &str {
        self.fair.name()
    }

    fn register(&self, consumer: &MemoryConsumer) {
        self.fair.register(consumer);
    }

    fn unregister(&self, consumer: &MemoryConsumer) {
        self.fair.unregister(consumer);
    }

    fn grow(&self, reservation: &MemoryReservation, bytes: usize) {
        self.fair.grow(reservation, bytes);
    }

    fn shrink(&self, reservation: &MemoryReservation, bytes: usize) {
        self.fair.shrink(reservation, bytes);
    }

    fn try_grow(&self, reservation: &MemoryReservation, bytes: usize) -> Result<()> {
        if self.reserved().saturating_add(bytes) > self.free_for_all {
            return self.fair.try_grow(reservation, bytes);
        }
        self.grow(reservation, bytes);
        Ok(())
    }

    fn reserved(&self) -> usize {
        self.fair.reserved()
    }

    fn memory_limit(&self) -> MemoryLimit {
        self.fair.memory_limit()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn an_operator_among_idle_ones_gets_a_third_and_no_more() {
        let pool: Arc<dyn MemoryPool> = Arc::new(Pool::new(900));
        let operators = [(); 30].map(|()| MemoryConsumer::new("sort").with_can_spill(true).register(&pool));
        assert!(operators[0].try_grow(300).is_ok() && operators[0].try_grow(1).is_err());
        assert!(operators[1].try_grow(30).is_ok());
    }
}
