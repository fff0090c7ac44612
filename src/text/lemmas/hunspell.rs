//! Reads a Hunspell dictionary, and takes its affixes off a form.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::spelling::{fold, solid};

type Flag = u32;

/// The name after `SET`, which says how both files are encoded.
pub(crate) fn declared_encoding(affixes: &[u8]) -> Option<String> {
    let lines = affixes.split(|byte| *byte == b'\n').map(String::from_utf8_lossy);
    lines.filter_map(|line| Some(line.trim_start_matches('\u{feff}').strip_prefix("SET")?.trim().to_owned())).next()
}

pub(super) struct Headword {
    /// In lower case.
    pub(super) lemma: String,
    pub(super) has_capital: bool,
    /// How many sets of endings it takes.
    pub(super) paradigms: usize,
    flags: Vec<Flag>,
}

impl Headword {
    /// A dictionary lists an irregular form by itself, with no affixes.
    pub(super) fn is_bare(&self) -> bool {
        self.paradigms == 0
    }
}

struct Affix {
    flag: Flag,
    strip: String,
    /// For each letter, whether it is among these, or must not be.
    condition: Vec<(bool, Vec<char>)>,
    /// The affixes that may come after it.
    next: Vec<Flag>,
}

impl Affix {
    /// `letters` go from the end that the affix is on.
    fn fits(&self, mut letters: impl Iterator<Item = char>) -> bool {
        self.condition.iter().all(|(is_among, set)| letters.next().is_some_and(|c| set.contains(&c) == *is_among))
    }
}

#[derive(Default)]
pub(super) struct Hunspell {
    words: FxHashMap<String, Vec<Headword>>,
    /// By what they add.
    suffixes: FxHashMap<String, Vec<Affix>>,
    prefixes: FxHashMap<String, Vec<Affix>>,
    /// As `FLAG` names it.
    flag_kind: String,
    /// The sets of flags that `AF` numbers.
    flag_sets: Vec<Vec<Flag>>,
    /// Of the words that are forbidden, or only parts of compounds.
    no_words: Vec<Flag>,
    needs_affix: Option<Flag>,
    /// In Hebrew and Arabic, they are articles and prepositions. Elsewhere they make other words.
    drops_prefixes: bool,
}

impl Hunspell {
    pub(super) fn parse(words: &str, affixes: &str, language: &str) -> Self {
        let mut parsed = Self { drops_prefixes: matches!(language, "he" | "ar"), ..Self::default() };
        let plain =
            |text: &str| if text == "0" { String::new() } else { solid(&fold(text, Some(language))).into_owned() };
        let mut has_counted_sets = false;
        for line in affixes.lines() {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["FLAG", kind, ..] => kind.clone_into(&mut parsed.flag_kind),
                ["AF", ..] if !has_counted_sets => has_counted_sets = true,
                ["AF", flags, ..] => parsed.flag_sets.push(parsed.flags(flags)),
                ["FORBIDDENWORD" | "ONLYINCOMPOUND", flag, ..] => parsed.no_words.extend(parsed.flags(flag)),
                ["NEEDAFFIX" | "PSEUDOROOT", flag, ..] => parsed.needs_affix = parsed.flags(flag).pop(),
                ["SFX" | "PFX", _, "Y" | "N", count, ..] if count.parse::<u32>().is_ok() => {}
                [side @ ("SFX" | "PFX"), flag, strip, add, ref rest @ ..] => {
                    let (added, next) = add.split_once('/').unwrap_or((add, ""));
                    let (flag, next) = (parsed.flags(flag).pop().unwrap_or(0), parsed.flags_of_word(next));
                    let mut condition =
                        condition(&rest.first().map_or(String::new(), |own| own.to_lowercase().replace('ё', "е")));
                    if side == "SFX" {
                        condition.reverse();
                    }
                    let is_wanted =
                        !added.contains(['-', '\'', '’']) && !next.iter().any(|own| parsed.no_words.contains(own));
                    if is_wanted && (side == "PFX" || is_inflection(&plain(added), language)) {
                        let affixes = if side == "SFX" { &mut parsed.suffixes } else { &mut parsed.prefixes };
                        affixes.entry(plain(added)).or_default().push(Affix {
                            flag,
                            strip: plain(strip),
                            condition,
                            next,
                        });
                    }
                }
                _ => {}
            }
        }
        let inflecting = FxHashSet::from_iter(parsed.suffixes.values().flatten().map(|own| own.flag));
        for line in words.lines().filter(|line| line.starts_with(char::is_alphabetic)) {
            let mut fields = line.split_whitespace();
            let (word, flags) = fields.next().map_or(("", ""), |first| first.split_once('/').unwrap_or((first, "")));
            let (flags, lower) = (parsed.flags_of_word(flags), fold(word, Some(language)));
            let is_phrase =
                fields.clone().next().is_some_and(|next| next.starts_with(char::is_alphabetic) && !next.contains(':'));
            if !is_phrase && !flags.iter().any(|flag| parsed.no_words.contains(flag)) {
                let lemma = fields.find_map(|field| field.strip_prefix("st:")).map(|stem| fold(stem, Some(language)));
                let (key, has_capital) = (solid(&lower).into_owned(), word.starts_with(char::is_uppercase));
                parsed.words.entry(key).or_default().push(Headword {
                    lemma: lemma.unwrap_or(lower),
                    has_capital,
                    paradigms: flags.iter().filter(|flag| inflecting.contains(flag)).count(),
                    flags,
                });
            }
        }
        parsed
    }

    pub(super) fn len(&self) -> usize {
        self.words.len()
    }

    fn flags(&self, text: &str) -> Vec<Flag> {
        let letters: Vec<u32> = text.chars().map(u32::from).collect();
        match self.flag_kind.as_str() {
            "num" => text.split(',').filter_map(|number| number.parse().ok()).collect(),
            "long" => letters.chunks(2).map(|pair| pair.iter().fold(0, |flag, letter| flag << 16 | letter)).collect(),
            _ => letters,
        }
    }

    fn flags_of_word(&self, text: &str) -> Vec<Flag> {
        let numbered = text.parse::<usize>().ok().and_then(|number| self.flag_sets.get(number.checked_sub(1)?));
        numbered.cloned().unwrap_or_else(|| self.flags(text))
    }

    /// The entries of a word that can stand alone.
    pub(super) fn entries(&self, word: &str) -> impl Iterator<Item = &Headword> {
        let is_free = |own: &&Headword| self.needs_affix.is_none_or(|flag| !own.flags.contains(&flag));
        self.words.get(word).into_iter().flatten().filter(is_free)
    }

    /// Each lemma that the form may have, with its entry.
    pub(super) fn lemmas(&self, form: &str) -> Vec<(String, &Headword)> {
        let mut found: Vec<_> = self.without_suffixes(form).into_iter().map(|own| (own.lemma.clone(), own)).collect();
        for (at, _) in form.char_indices().skip(1) {
            for prefix in self.prefixes.get(&form[..at]).into_iter().flatten() {
                let rest = format!("{}{}", prefix.strip, &form[at..]);
                let heads = self.without_suffixes(&rest).into_iter().filter(|own| own.flags.contains(&prefix.flag));
                let lemma = |own: &Headword| match own.lemma.strip_prefix(&prefix.strip) {
                    Some(rest) if !self.drops_prefixes => format!("{}{rest}", &form[..at]),
                    _ => own.lemma.clone(),
                };
                found.extend(heads.filter(|_| prefix.fits(rest.chars())).map(|own| (lemma(own), own)));
            }
        }
        found
    }

    fn without_suffixes(&self, form: &str) -> Vec<&Headword> {
        let mut found = Vec::from_iter(self.entries(form));
        let having =
            |stem: &str, flag| self.words.get(stem).into_iter().flatten().filter(move |own| own.flags.contains(&flag));
        for (stem, outer) in self.stems(form) {
            found.extend(having(&stem, outer.flag));
            for (stem, inner) in self.stems(&stem).filter(|(_, inner)| inner.next.contains(&outer.flag)) {
                found.extend(having(&stem, inner.flag));
            }
        }
        found
    }

    /// The form without each suffix that it may have.
    fn stems<'a>(&'a self, form: &str) -> impl Iterator<Item = (String, &'a Affix)> {
        let cuts = form.char_indices().map(|(at, _)| at).chain([form.len()]);
        let suffixes =
            cuts.flat_map(|at| self.suffixes.get(&form[at..]).into_iter().flatten().map(move |own| (at, own)));
        let fitting = suffixes.filter(|(at, own)| own.fits(form[..*at].chars().chain(own.strip.chars()).rev()));
        fitting.map(|(at, own)| (format!("{}{}", &form[..at], own.strip), own))
    }
}

/// From a pattern such as `[^aeiou]y` or `.`.
fn condition(pattern: &str) -> Vec<(bool, Vec<char>)> {
    let (mut letters, mut parsed) = (pattern.chars(), Vec::new());
    while let Some(first) = letters.next() {
        parsed.push(match first {
            '.' => (false, Vec::new()),
            '[' => {
                let set: Vec<char> = letters.by_ref().take_while(|c| *c != ']').collect();
                (set.first() != Some(&'^'), set)
            }
            letter => (true, vec![letter]),
        });
    }
    parsed
}

/// To check spelling, dictionaries also make `worker` from `work`. That is another word.
fn is_inflection(suffix: &str, language: &str) -> bool {
    let has_any = |parts: &[&str]| parts.iter().any(|part| suffix.contains(part));
    match language {
        "en" => matches!(suffix, "s" | "es" | "ies" | "d" | "ed" | "ied" | "ing"),
        "de" => !has_any(&["in", "ung", "bar", "lich", "sschen"]) && !suffix.starts_with("chen"),
        "es" | "pt" | "it" | "ca" => {
            !has_any(&["mente", "miento", "ción", "cion", "ção", "ções", "ble", "dor", "idad", "ismo", "ista"])
        }
        _ => true,
    }
}
