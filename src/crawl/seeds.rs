//! Seeds from the command line, the job file and a list.

use anyhow::Result;
use url::{Host, Url};

use crate::error::wrong_call;
use crate::settings::CrawlSettings;
use crate::text::{shorten, user_file};

pub(super) fn gather(settings: &CrawlSettings) -> Result<Vec<Url>> {
    let mut seeds = Vec::new();
    for text in &settings.seeds {
        let is_list = !text.contains("://") && std::path::Path::new(text).is_file();
        if is_list {
            return Err(wrong_call(format!(
                "`{text}` is a file. Pass a list of seeds with --seeds, or pages to `wordloom import`"
            )));
        }
        seeds.push(parse(text).map_err(wrong_call)?);
    }
    if let Some(path) = &settings.seeds_file {
        let list = user_file::read(path, "seed list")?;
        for (index, (line, text)) in user_file::entries(&list).enumerate() {
            let is_header = index == 0 && ["url", "urls", "seed", "seeds"].contains(&text.to_lowercase().as_str());
            if !is_header {
                seeds.push(
                    parse(text).map_err(|problem| wrong_call(format!("{}, line {line}: {problem}", path.display())))?,
                );
            }
        }
        if seeds.is_empty() {
            return Err(wrong_call(format!("{} lists no seed; put one URL on each line", path.display())));
        }
    }
    if seeds.is_empty() {
        return Err(wrong_call("nothing to crawl. Give URLs or --seeds FILE, or try `wordloom crawl --demo`"));
    }
    Ok(seeds)
}

pub(super) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

fn parse(text: &str) -> Result<Url, String> {
    let text = text.trim();
    if text.contains('@')
        && Url::parse(text).is_ok_and(|url| url.password().is_some() || (url.has_host() && !url.username().is_empty()))
    {
        return Err(
            "a seed has a user name or password in it, which would be stored with every page; remove it".to_owned()
        );
    }
    let url = if text.contains("://") {
        Url::parse(text).ok()
    } else {
        // Servers on this machine seldom speak TLS.
        let plain = Url::parse(&format!("http://{text}")).ok().filter(is_loopback);
        let named = |url: &Url| url.host_str().is_some_and(|host| host.contains('.')) && url.username().is_empty();
        plain
            .or_else(|| Url::parse(&format!("https://{text}")).ok().filter(named))
            .filter(|_| !text.starts_with(['/', '.']))
    };
    let is_one_url = !text.contains(char::is_whitespace) && !text.contains(",http") && !text.contains(";http");
    let is_host = |url: &Url| url.host_str().is_some_and(|host| !host.contains([',', ';', '"']));
    let mut url =
        url.filter(|url| is_one_url && is_host(url) && matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
            format!("`{}` is not one http or https URL; write a seed like https://example.org/", shorten(text, 100))
        })?;
    url.set_fragment(None);
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_host_gets_a_scheme() {
        assert_eq!(parse("Example.org/a#b").unwrap().as_str(), "https://example.org/a");
        assert_eq!(parse("localhost:8000").unwrap().as_str(), "http://localhost:8000/");
    }

    #[test]
    fn what_is_no_url_is_refused_without_showing_a_password() {
        for text in [
            "news",
            "ftp://example.org",
            "a.org b.org",
            "a.org,b.org",
            "./site.d/x",
            "me@example.org",
            "http://me:hunter2@a.org",
        ] {
            assert!(!parse(text).unwrap_err().contains("hunter2"), "{text}");
        }
    }
}
