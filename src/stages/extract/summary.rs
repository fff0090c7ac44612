//! What `extract` says.

use std::time::Instant;

use super::lemmas;
use crate::base::report::{self, count};
use crate::parse::page;
use crate::store::manifest::{ExtractSettings, Extraction, Sizes};
use crate::text::{Keys, language_name};

/// Why the last extraction's keywords do not hold, if they do not.
pub(super) fn change(last: &Extraction, settings: &ExtractSettings) -> Option<String> {
    let (before, turned) = (&last.settings, |is_off| if is_off { "turned off" } else { "turned on" });
    Some(if last.version != page::VERSION {
        "this version reads pages differently".to_owned()
    } else if before.keywords != settings.keywords {
        format!("the number of keywords changed from {} to {}", before.keywords, settings.keywords)
    } else if before.no_templates != settings.no_templates {
        format!("templates are {}", turned(settings.no_templates))
    } else if before.words.keys != settings.words.keys {
        format!("folding is {}", turned(settings.words.keys == Keys::Unfolded))
    } else if before.words != settings.words {
        "the stop words, words to keep or aliases changed".to_owned()
    } else if before.dictionaries != settings.dictionaries {
        "the dictionaries changed".to_owned()
    } else if before.ban_pairs != settings.ban_pairs {
        "the banned pairs changed".to_owned()
    } else {
        return None;
    })
}

pub(super) fn describe(sizes: &Sizes) -> String {
    format!(
        "{} ({}), {}, {}",
        count(sizes.documents, "document"),
        count(sizes.duplicates, "duplicate"),
        count(sizes.keywords, "keyword"),
        count(sizes.links, "link")
    )
}

/// `chosen_again` are the older pages whose keywords were chosen again.
pub(super) fn print(sizes: &Sizes, new_pages: u64, chosen_again: u64, started: Instant) {
    let time = report::elapsed(started.elapsed());
    report::say(format!("Extracted {} in {time}: {}", count(new_pages, "new page"), describe(sizes)));
    if sizes.repeated_blocks > 0 {
        report::say(format!("  left out {} that their sites repeat", count(sizes.repeated_blocks, "block")));
    }
    if sizes.edited > 0 {
        report::say(format!("  their sites' templates changed the text of {}", count(sizes.edited, "document")));
    }
    if chosen_again > 0 {
        report::say(format!(
            "  chose the keywords of {} again, as their repeated blocks or templates changed",
            count(chosen_again, "older page")
        ));
    }
    if sizes.without_keywords > 0 {
        report::say(format!("  found no keyword in {}", count(sizes.without_keywords, "document")));
    }
}

/// What the last extraction has said of dictionaries is not said again.
pub(super) fn advise(extraction: &Extraction, last: Option<&Extraction>) {
    let (sizes, said) = (&extraction.sizes, last.map(lemmas::lacking_a_dictionary).unwrap_or_default());
    for language in lemmas::lacking_a_dictionary(extraction).iter().filter(|own| !said.contains(own)) {
        report::say(format!(
            "  {} words would be lemmas with a dictionary: pass --dictionary {language}=PATH, such as Hunspell's .dic file",
            language_name(language)
        ));
    }
    for (language, dictionary) in &extraction.settings.dictionaries {
        if !extraction.languages.contains_key(language) {
            report::warn(format!("no document is in {}, which {} is for", language_name(language), dictionary.name));
        }
    }
    if sizes.duplicates >= 10 && 2 * sizes.duplicates > sizes.documents {
        report::warn(
            "most documents are duplicates. A site may name one canonical on every page, or send one page for every URL; \
             `documents.duplicate_of` shows which",
        );
    }
}
