//! Says whose turn it is. A turn needs the host's gate and then the domain's, and each stays shut for a pause after it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, VecDeque};
use std::time::Duration;

use tokio::time::Instant;

use super::frontier::SiteId;

type GateId = usize;

struct Gate {
    free: u32,
    waiting: VecDeque<SiteId>,
    pause: Duration,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Idle,
    Due(Instant),
    /// At a gate, or taking its turn.
    Busy,
}

struct Site {
    /// The host's and the domain's.
    gates: [GateId; 2],
    state: State,
    rests_until: Instant,
    /// Its turn still comes, but the crawl does not stay for it.
    is_held: bool,
}

impl Site {
    fn is_awaited(&self) -> bool {
        self.state == State::Busy || (self.state != State::Idle && !self.is_held)
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Open(GateId),
    Due(SiteId),
}

pub(super) struct Politeness {
    delay: Duration,
    per_domain: u32,
    /// By name, and by whether that is a domain's.
    gate_ids: [HashMap<Box<str>, GateId>; 2],
    gates: Vec<Gate>,
    sites: Vec<Site>,
    events: BinaryHeap<Reverse<(Instant, Event)>>,
    ready: VecDeque<SiteId>,
    awaited: usize,
}

impl Politeness {
    pub(super) fn new(delay: Duration, per_domain: u32) -> Self {
        let (gate_ids, gates, sites, events, ready) = Default::default();
        Self { delay, per_domain, gate_ids, gates, sites, events, ready, awaited: 0 }
    }

    /// Sites come in the order of their ids.
    pub(super) fn add(&mut self, host: &str, domain: &str, rests_until: Instant) {
        let gates = [(0, host, 1), (1, domain, self.per_domain)].map(|(kind, name, free)| {
            *self.gate_ids[kind].entry(name.into()).or_insert_with(|| {
                self.gates.push(Gate { free, waiting: VecDeque::new(), pause: self.delay });
                self.gates.len() - 1
            })
        });
        self.sites.push(Site { gates, state: State::Idle, rests_until, is_held: false });
    }

    pub(super) fn sites(&self) -> usize {
        self.sites.len()
    }

    /// The same for every site of a host.
    pub(super) fn host_of(&self, site: SiteId) -> usize {
        self.sites[site].gates[0]
    }

    fn change(&mut self, site: SiteId, change: impl FnOnce(&mut Site)) {
        let site = &mut self.sites[site];
        self.awaited -= usize::from(site.is_awaited());
        change(site);
        self.awaited += usize::from(site.is_awaited());
    }

    /// The site has something to fetch from this time on.
    pub(super) fn wake(&mut self, site: SiteId, at: Instant) {
        let at = at.max(self.sites[site].rests_until);
        if matches!(self.sites[site].state, State::Idle)
            || matches!(self.sites[site].state, State::Due(due) if at < due)
        {
            self.change(site, |site| site.state = State::Due(at));
            self.events.push(Reverse((at, Event::Due(site))));
        }
    }

    pub(super) fn rest(&mut self, site: SiteId, until: Instant) {
        self.sites[site].rests_until = self.sites[site].rests_until.max(until);
    }

    pub(super) fn set_held(&mut self, site: SiteId, is_held: bool) {
        self.change(site, |site| site.is_held = is_held);
    }

    /// From now on the site's host gets at least this pause.
    pub(super) fn slow_down(&mut self, site: SiteId, pause: Duration) {
        let gate = &mut self.gates[self.sites[site].gates[0]];
        gate.pause = gate.pause.max(pause);
    }

    /// A site whose turn it is. Its gates stay shut until `pass` or `finish`.
    pub(super) fn next(&mut self, now: Instant) -> Option<SiteId> {
        while self.ready.is_empty() && self.next_turn()? <= now {
            match self.events.pop()?.0 {
                (_, Event::Open(gate)) => self.open(gate),
                (at, Event::Due(site)) if self.sites[site].state != State::Due(at) => {}
                (_, Event::Due(site)) if self.sites[site].rests_until > now => {
                    self.change(site, |site| site.state = State::Idle);
                    self.wake(site, now);
                }
                (_, Event::Due(site)) => {
                    self.change(site, |site| site.state = State::Busy);
                    self.arrive(site, self.sites[site].gates[0]);
                }
            }
        }
        self.ready.pop_front()
    }

    fn arrive(&mut self, site: SiteId, gate: GateId) {
        match self.gates[gate].free.checked_sub(1) {
            Some(free) => {
                self.gates[gate].free = free;
                self.go_through(site, gate);
            }
            None => self.gates[gate].waiting.push_back(site),
        }
    }

    fn open(&mut self, gate: GateId) {
        match self.gates[gate].waiting.pop_front() {
            Some(site) => self.go_through(site, gate),
            None => self.gates[gate].free += 1,
        }
    }

    fn go_through(&mut self, site: SiteId, gate: GateId) {
        let [host, domain] = self.sites[site].gates;
        if gate == host { self.arrive(site, domain) } else { self.ready.push_back(site) }
    }

    /// Ends a turn in which nothing was sent.
    pub(super) fn pass(&mut self, site: SiteId) {
        self.change(site, |site| site.state = State::Idle);
        self.sites[site].gates.into_iter().for_each(|gate| self.open(gate));
    }

    /// Ends a turn whose request ended then. The host may have asked for a longer pause than its usual one.
    pub(super) fn finish(&mut self, site: SiteId, ended: Instant, asked_pause: Duration) {
        self.change(site, |site| site.state = State::Idle);
        for (gate, asked) in self.sites[site].gates.into_iter().zip([asked_pause, Duration::ZERO]) {
            self.events.push(Reverse((ended + self.gates[gate].pause.max(asked), Event::Open(gate))));
        }
    }

    pub(super) fn next_turn(&self) -> Option<Instant> {
        self.events.peek().map(|event| event.0.0)
    }

    pub(super) fn awaits_any(&self) -> bool {
        self.awaited > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// The second at which each turn comes, if every request takes no time and every site has two to make.
    fn turns(per_domain: u32, sites: &[(&str, &str)], prepare: impl Fn(&mut Politeness)) -> Vec<Vec<u64>> {
        let (mut politeness, start) = (Politeness::new(SECOND, per_domain), Instant::now());
        for (site, (host, domain)) in sites.iter().enumerate() {
            politeness.add(host, domain, start);
            politeness.wake(site, start);
        }
        prepare(&mut politeness);
        let mut turns = vec![Vec::new(); sites.len()];
        while let Some(now) = politeness.next_turn().filter(|_| politeness.awaits_any()) {
            while let Some(site) = politeness.next(now) {
                turns[site].push((now - start).as_secs());
                politeness.finish(site, now, Duration::ZERO);
                if turns[site].len() < 2 {
                    politeness.wake(site, now);
                }
            }
        }
        turns
    }

    #[test]
    fn a_domain_and_a_hosts_ports_take_turns_and_other_domains_do_not_wait() {
        let sites = [("a.x", "x"), ("b.x", "x"), ("y", "y")];
        assert_eq!(turns(1, &sites, |_| {}), [[0, 2], [1, 3], [0, 1]]);
        assert_eq!(turns(2, &sites, |_| {}), [[0, 1], [0, 1], [0, 1]]);
        assert_eq!(turns(2, &[("a.x", "x"), ("a.x", "x")], |_| {}), [[0, 1], [2, 3]]);
    }

    #[test]
    fn a_slow_host_does_not_slow_its_domain() {
        let turns = turns(1, &[("a.x", "x"), ("b.x", "x")], |politeness| politeness.slow_down(0, 60 * SECOND));
        assert_eq!(turns, [[0, 60], [1, 2]]);
    }

    #[test]
    fn a_held_site_is_not_waited_for() {
        let hold = |politeness: &mut Politeness| {
            politeness.rest(0, Instant::now() + 600 * SECOND);
            politeness.set_held(0, true);
        };
        assert_eq!(turns(1, &[("x", "x"), ("y", "y")], hold), [vec![], vec![0, 1]]);
    }
}
