//! How much memory a job may use, and where the rest goes.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::base::error::wrong_call;
use crate::base::report;

/// A core needs this for its batches, its buffers and a part of the work. With less, fewer cores work.
pub(crate) const LEAST_PER_CORE: usize = 250_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Resources {
    pub(crate) budget: Budget,
    /// The folder in which a job makes its own.
    pub(crate) spill: Option<PathBuf>,
}

impl Resources {
    pub(crate) fn spill_parent(&self) -> PathBuf {
        self.spill.clone().unwrap_or_else(std::env::temp_dir)
    }

    pub(crate) fn new(memory: Option<usize>, spill: Option<PathBuf>) -> anyhow::Result<Self> {
        if spill.as_ref().is_some_and(|folder| folder.to_string_lossy().contains("://")) {
            return Err(wrong_call("--spill is a folder on this machine, and cannot be a URL"));
        }
        let available = available_memory();
        if available > 0 && memory.is_some_and(|memory| memory > available) {
            report::warn(format!("--memory is more than the {} that there is", report::size(available as u64)));
        }
        let memory = memory.unwrap_or((available / 2).max(LEAST_PER_CORE));
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Ok(Self { budget: Budget::new(memory, cores), spill })
    }
}

/// The machine's, or the limit of this process's container, service or batch job if that is less.
fn available_memory() -> usize {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    // Slurm may enforce its limit by watching the job, with no cgroup.
    let of_slurm =
        std::env::var("SLURM_MEM_PER_NODE").ok().and_then(|text| text.parse::<u64>().ok()?.checked_mul(1 << 20));
    let limits = [Some(system.total_memory()), cgroup_limit("/sys/fs/cgroup".as_ref(), &groups), of_slurm];
    let least = limits.into_iter().flatten().filter(|bytes| *bytes > 0).min();
    least.and_then(|bytes| bytes.try_into().ok()).unwrap_or(0)
}

/// The least of a process's cgroup and of those above it. sysinfo reads only the topmost, which is a container's.
fn cgroup_limit(root: &Path, groups: &str) -> Option<u64> {
    let files = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let names: &[&str] = match controllers {
            "" => &["memory.max", "memory.high"],
            _ => controllers.split(',').find(|own| *own == "memory").map(|_| &["memory.limit_in_bytes"])?,
        };
        let folders = Path::new(group.trim_start_matches('/')).ancestors().map(|own| root.join(controllers).join(own));
        Some(folders.flat_map(|folder| names.iter().map(move |name| folder.join(name))).collect::<Vec<_>>())
    };
    groups
        .lines()
        .filter_map(files)
        .flatten()
        .filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok())
        .min()
}

/// The memory that this process has now.
pub(crate) fn resident_memory() -> usize {
    let (mut system, Ok(own)) = (System::new(), sysinfo::get_current_pid()) else { return 0 };
    let wanted = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, wanted);
    system.process(own).map_or(0, Process::memory) as usize
}

/// The shares of a limit. What they leave over is for batches in flight, which nobody counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Budget {
    pub(crate) memory: usize,
    pub(crate) cores: usize,
}

impl Budget {
    pub(crate) fn new(memory: usize, cores: usize) -> Self {
        Self { memory, cores: cores.min(memory / LEAST_PER_CORE).max(1) }
    }

    /// Keeps the threads that parse pages, whose memory nobody counts, to these cores. Only a process's first call does.
    pub(crate) fn limit_parsing(self) {
        let _ = rayon::ThreadPoolBuilder::new().num_threads(self.cores).build_global();
    }

    pub(crate) fn of_one_core(self) -> Self {
        Self { memory: self.memory / self.cores, cores: 1 }
    }

    /// For joins, sorts, sums and the index of a product.
    pub(crate) fn for_operators(self) -> usize {
        self.memory / 10 * 6
    }

    /// For the rows that wait for a later step. The rest of them go to files.
    pub(crate) fn for_steps(self) -> usize {
        self.part() / 3 * 2 * self.cores
    }

    /// The bytes of rows that one core works on at a time.
    pub(crate) fn part(self) -> usize {
        // Tests set this, to get many parts from a small corpus.
        let chosen = std::env::var("WORDLOOM_PART_BYTES").ok().and_then(|text| text.parse().ok());
        chosen.unwrap_or(self.memory / self.cores / 4).max(16)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_of_a_service_or_of_a_job_above_this_step_is_seen() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("system.slice/memory.max", "max\n"),
            ("system.slice/loom.service/memory.max", "900\n"),
            ("system.slice/loom.service/memory.high", "700\n"),
            ("memory/slurm/job_7/memory.limit_in_bytes", "500\n"),
            ("memory/slurm/job_7/step_0/memory.limit_in_bytes", "9223372036854771712\n"),
        ] {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), limit).unwrap();
        }
        let groups = ["0::/system.slice/loom.service", "3:cpu:/\n4:memory:/slurm/job_7/step_0", "0::/system.slice"];
        assert_eq!(groups.map(|own| cgroup_limit(root.path(), own)), [Some(700), Some(500), None]);
    }

    #[test]
    fn little_memory_keeps_cores_idle() {
        assert_eq!(Budget::new(1_000_000_000, 64).cores, 4);
        assert_eq!(Budget::new(64_000_000_000, 8).cores, 8);
    }
}
