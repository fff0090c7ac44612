//! Chooses a page's main pictures, without its icons, advertisements and trackers.

use std::sync::LazyLock;

use regex::Regex;
use scraper::node::Element;
use url::Url;

use super::attributes::Attributes;
use super::boilerplate;
use super::main_content::Choice;
use super::metadata::Metadata;
use super::outline::{Image, Outline};
use crate::base::display::shorten;
use crate::parse::page::{BlockKind, Picture};
use crate::text::clean;

const MOST_PICTURES: usize = 4;
const SMALLEST_SIDE: f32 = 100.0;
/// A picture may stand this many runs from the main content.
const NEAR_RUNS: usize = 2;
const CAPTION_CHARS: usize = 300;

static DECORATION: LazyLock<Regex> = LazyLock::new(|| {
    let names = "icon|favicon|logo|sprite|avatar|gravatar|emoji|badge|button|spinner|loading|spacer|blank|pixel|beacon|tracker|tracking|1x1|ad|advert";
    Regex::new(&format!(r"(?i)(?:^|[^a-z])(?:{names})s?(?:[^a-z]|$)|\.(?:svg|ico)$")).expect("a valid pattern")
});

fn is_decoration(url: &Url) -> bool {
    // The file's name and its folder's. Higher folders are often named for the article.
    url.path().rsplit('/').take(2).any(|name| name.len() < 40 && DECORATION.is_match(name))
}

fn address(element: &Element, metadata: &Metadata) -> Option<Url> {
    let is_small = |side| {
        element
            .attribute(side)
            .and_then(|own| own.trim_end_matches("px").parse().ok())
            .is_some_and(|own: f32| own < SMALLEST_SIDE)
    };
    if is_small("width")
        || is_small("height")
        || element.attribute("class").is_some_and(|own| DECORATION.is_match(&own.replace("loading", "")))
    {
        return None;
    }
    // A lazy picture's `src` is a stand-in.
    let named =
        ["data-src", "data-lazy-src", "data-original", "src"].into_iter().filter_map(|name| element.attribute(name));
    let first_of_set =
        element.attribute("srcset").and_then(|set| set.split_whitespace().next()).map(|own| own.trim_end_matches(','));
    named.chain(first_of_set).find_map(|link| metadata.resolve(link)).filter(|url| !is_decoration(url))
}

fn caption(outline: &Outline, image: &Image) -> String {
    let next = outline.runs[image.run..].iter().take(NEAR_RUNS).find(|run| run.letters > 0);
    let caption = next.filter(|run| run.kind == BlockKind::Caption).map_or("", |run| run.text.as_str());
    let alt = image.element.attribute("alt").filter(|alt| !caption.contains(alt.trim())).unwrap_or("");
    shorten(&clean(&format!("{alt} {caption}")), CAPTION_CHARS)
}

pub(super) fn find(outline: &Outline, choice: &Choice, metadata: &Metadata, is_article: bool) -> Vec<Picture> {
    let is_text = |run: &usize| choice.kept[*run] && Some(*run) != choice.headline && outline.runs[*run].letters > 0;
    let kept = (0..outline.runs.len()).find(is_text).zip((0..outline.runs.len()).rfind(is_text));
    let is_near = |image: &&Image| {
        kept.is_none_or(|(first, last)| {
            image.run + NEAR_RUNS >= first.min(choice.headline.unwrap_or(first)) && image.run <= last + NEAR_RUNS
        })
    };
    // Without text, a box of boilerplate was never dropped.
    let mut is_boilerplate: Vec<bool> = Vec::with_capacity(outline.regions.len());
    for region in outline
        .regions
        .iter()
        .take(outline.images.iter().filter(is_near).map(|image| image.region + 1).max().unwrap_or(0))
    {
        let is_own =
            || !choice.kept[region.runs.clone()].contains(&true) && boilerplate::suspicion(region.element).is_some();
        is_boilerplate.push(is_boilerplate.get(region.parent) == Some(&true) || is_own());
    }
    let mut pictures: Vec<Picture> = Vec::new();
    for image in outline.images.iter().filter(is_near).filter(|image| !is_boilerplate[image.region]) {
        let url =
            address(image.element, metadata).map(String::from).filter(|url| pictures.iter().all(|own| own.url != *url));
        pictures.extend(url.map(|url| Picture { url, caption: caption(outline, image) }));
        if pictures.len() == MOST_PICTURES {
            break;
        }
    }
    // A script may put an article's picture in place.
    let shared = metadata.picture().filter(|url| is_article && pictures.is_empty() && !is_decoration(url));
    pictures.extend(shared.map(|url| Picture { url: url.into(), caption: String::new() }));
    pictures
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_contents_own_pictures_are_chosen() {
        let html = "<header><img src=/masthead.jpg></header><main><h1>Tides</h1>\
            <figure><img src=data:, data-src=/bay.jpg alt='The bay'><figcaption>At low water</figcaption></figure>\
            <p>The moon pulls at the sea, and twice a day the water leaves the bay.<img src=/t.gif width=1 height=1>\
            <img src=/icons/share.png><img src=/a.png hidden><img srcset='/moon.webp 1x, /big.webp 2x'><img src=/bay.jpg>\
            <div class=ad><img src=/offer.jpg></div></main><footer><img src=/partner.jpg></footer>";
        let pictures =
            super::super::read(html, "http://h/", encoding_rs::UTF_8, &mut Vec::new()).ok().unwrap().pictures;
        let found: Vec<String> = pictures.iter().map(|own| format!("{} {}", own.url, own.caption)).collect();
        assert_eq!(found, ["http://h/bay.jpg The bay At low water", "http://h/moon.webp "]);
    }
}
