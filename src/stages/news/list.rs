//! The sources that the user names: URLs, a list, or an OPML file.

use anyhow::Result;
use url::Url;

use crate::base::error::wrong_call;
use crate::base::report;
use crate::crawler::seeds;
use crate::parse::feed::opml;
use crate::parse::user_file;
use crate::stages::news::settings::PollSettings;

/// Each with its name, if the list gives one.
pub(super) fn gather(settings: &PollSettings) -> Result<Vec<(Url, Option<String>)>> {
    if settings.crawl.demo {
        return Ok(settings.demo_sources.clone());
    }
    let (mut sources, mut files) = (Vec::new(), Vec::from_iter(settings.sources_file.clone()));
    for given in &settings.sources {
        let is_list_name = [".opml", ".txt", ".csv"].iter().any(|end| given.ends_with(end)) && !given.contains('/');
        match !given.contains("://") && (is_list_name || std::path::Path::new(given).is_file()) {
            true => files.push(given.into()),
            false => sources.push((seeds::parse(&web_form(given)).map_err(wrong_call)?, None)),
        }
    }
    for path in files {
        let text = user_file::read(&path, "list of sources")?;
        let Some(outlines) = opml::parse(&text) else {
            sources.extend(seeds::listed(&path, &web_form(&text), "source")?.into_iter().map(|url| (url, None)));
            continue;
        };
        let before = sources.len();
        for (address, name) in outlines {
            match seeds::parse(&web_form(&address)) {
                Ok(url) => sources.push((url, name)),
                Err(problem) => report::warn(format!("{}: {problem}", path.display())),
            }
        }
        if sources.len() == before {
            return Err(wrong_call(format!("{} has no outline with an `xmlUrl`; export it again", path.display())));
        }
    }
    Ok(sources)
}

/// Browsers once gave feeds a scheme of their own.
fn web_form(text: &str) -> String {
    text.replace("feed://", "http://").replace("feed:http", "http")
}
