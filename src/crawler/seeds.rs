//! Seeds from the command line, the job file and a list.

use anyhow::Result;
use url::Url;

use crate::base::display::shorten;
use crate::base::error::wrong_call;
use crate::base::report;
use crate::crawler::settings::CrawlSettings;
use crate::parse::{table, user_file};
use crate::web::{is_http, is_loopback};

const COLUMN_NAMES: [&str; 17] = [
    "url", "urls", "seed", "seeds", "feed", "feeds", "rss", "link", "links", "address", "website", "site", "sites",
    "domain", "host", "source", "sources",
];
/// More lines than this above the first seed are no title.
const MAX_TITLE_LINES: usize = 3;

pub(crate) fn gather(settings: &CrawlSettings) -> Result<Vec<Url>> {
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
        seeds.extend(listed(path, &user_file::read(path, "seed list")?, "seed")?);
    }
    if seeds.is_empty() {
        return Err(wrong_call("nothing to crawl. Give URLs or --seeds FILE, or try `wordloom crawl --demo`"));
    }
    Ok(seeds)
}

/// The URLs in a file's text, each of which is a `noun` to the user.
pub(crate) fn listed(path: &std::path::Path, text: &str, noun: &str) -> Result<Vec<Url>> {
    let at = |line: usize| format!("{}, line {line}", path.display());
    let List { seeds, titles } =
        parse_list(text).map_err(|(line, problem)| wrong_call(format!("{}: {problem}", at(line))))?;
    if seeds.is_empty() {
        let place = titles.first().map_or_else(|| path.display().to_string(), |line| at(*line));
        return Err(wrong_call(format!("{place} has no {noun}; put a URL like https://example.org/ on each line")));
    }
    titles.into_iter().for_each(|line| report::warn(format!("{} has no URL, and is taken as a title", at(line))));
    Ok(seeds)
}

#[derive(Default)]
struct List {
    seeds: Vec<Url>,
    titles: Vec<usize>,
}

fn parse_list(text: &str) -> Result<List, (usize, String)> {
    let mut list = List::default();
    for (line, entry) in user_file::lines(text) {
        if list.seeds.is_empty()
            && let Some((separator, column)) = header_in(entry)
            && seeds_in(entry).is_err()
        {
            if separator != '\n' {
                return in_column(text, line, separator, column).map(|seeds| List { seeds, titles: Vec::new() });
            }
            list.titles.clear();
            continue;
        }
        match seeds_in(entry) {
            Ok(seeds) => list.seeds.extend(seeds),
            Err(_) if list.seeds.is_empty() && list.titles.len() < MAX_TITLE_LINES && !entry.contains(['/', '@']) => {
                list.titles.push(line)
            }
            Err(problem) => return Err((line, problem)),
        }
    }
    // A URL may have commas in it, but not every URL of a list the same number.
    let marks = |entry: &str| {
        if entry.starts_with('"') { 0 } else { entry.trim_end_matches([',', ';']).matches([',', ';']).count() }
    };
    let whole: Vec<(usize, &str)> = user_file::lines(text).filter(|(_, entry)| parse(entry).is_ok()).collect();
    match whole[..] {
        [(line, first), _, ..] if marks(first) > 0 && whole.iter().all(|own| marks(own.1) == marks(first)) => Err((
            line,
            "this may be a URL and other cells. Give the file a header with a `url` column, or quote each URL".into(),
        )),
        _ => Ok(list),
    }
}

fn in_column(text: &str, header: usize, separator: char, column: usize) -> Result<Vec<Url>, (usize, String)> {
    let is_note = |cell: &str| cell.starts_with('#') || cell.starts_with("//");
    let rows = table::split(text, separator as u8).filter(|row| row.number > header && !is_note(&row.cells[0]));
    let seed = |row: table::Line| {
        let cell = row.cells.get(column).and_then(|cell| cell.split(" #").next());
        parse(cell.unwrap_or("")).map_err(|problem| (row.number, problem))
    };
    rows.map(seed).collect()
}

/// The separator, which is a line break if there is one column, and the place of the column of seeds.
fn header_in(line: &str) -> Option<(char, usize)> {
    ['\t', ';', ',', '|'].into_iter().filter(|mark| line.contains(*mark)).chain(['\n']).find_map(|mark| {
        let names = cells(line, mark);
        let place = |known: &&str| names.iter().position(|name| name.eq_ignore_ascii_case(known));
        Some((mark, COLUMN_NAMES.iter().find_map(place)?))
    })
}

fn cells(line: &str, separator: char) -> Vec<String> {
    table::split(line, separator as u8).next().map(|own| own.cells).unwrap_or_default()
}

/// One URL; or several; or one beside other cells, such as a rank or a name.
fn seeds_in(line: &str) -> Result<Vec<Url>, String> {
    let bare = |text: &'_ str| text.trim().trim_matches(['"', '\'', '<', '>', ',', ';']).to_owned();
    let line = line.strip_prefix("- ").or(line.strip_prefix("* ")).unwrap_or(line);
    let whole = parse(&bare(line));
    if whole.is_ok() || line.contains('@') {
        return whole.map(|seed| vec![seed]);
    }
    let is_spaced = line.split(' ').all(|word| word.contains("://") && parse(word).is_ok()) && !line.contains(", ");
    let mark = ['\t', '|', ';', ','].into_iter().find(|mark| line.contains(*mark) && !is_spaced).unwrap_or(' ');
    let cells: Vec<String> = cells(line, mark).iter().map(|cell| bare(cell)).filter(|cell| !cell.is_empty()).collect();
    let is_label = |cell: &&String| !cell.contains(char::is_alphabetic);
    let (seeds, others): (Vec<_>, Vec<_>) =
        cells.iter().filter(|cell| !is_label(cell)).map(|cell| parse(cell)).partition(Result::is_ok);
    match (seeds.len(), others.len()) {
        // After a space may come the rest of the URL.
        _ if mark == ' '
            && line.contains("://")
            && !cells.iter().all(|cell| is_label(&cell) || cell.contains("://")) =>
        {
            whole.map(|seed| vec![seed])
        }
        (1.., 0) => Ok(seeds.into_iter().flatten().collect()),
        (1, _) if mark != ' ' => Ok(seeds.into_iter().flatten().collect()),
        (2.., _) => {
            Err("this has several URLs among other cells; give the file a header with a `url` column".to_owned())
        }
        _ => whole.map(|seed| vec![seed]),
    }
}

pub(crate) fn parse(text: &str) -> Result<Url, String> {
    let text = text.trim();
    if text.is_empty() {
        return Err("the seed is empty; write one like https://example.org/".to_owned());
    }
    let authority = text.split_once("://").and_then(|(_, rest)| rest.split(['/', '?']).next());
    if authority.is_some_and(|authority| authority.contains('@')) {
        return Err(
            "a seed has a user name or password in it, which would be stored with every page; use --header".to_owned()
        );
    }
    let url = if authority.is_some() {
        Url::parse(text).ok()
    } else {
        // Servers on this machine seldom speak TLS.
        let plain = Url::parse(&format!("http://{text}")).ok().filter(is_loopback);
        let named = |url: &Url| {
            url.host_str().is_some_and(|host| host.trim_end_matches('.').contains('.') && text.contains('.'))
        };
        plain
            .or_else(|| Url::parse(&format!("https://{text}")).ok().filter(named))
            .filter(|_| !text.starts_with(['/', '.']))
    };
    let is_one_url = !text.contains(char::is_whitespace)
        && ![",http", ";http", "|http", "\""].iter().any(|mark| text.contains(mark));
    let is_host =
        |url: &Url| url.host_str().is_some_and(|host| !host.contains([',', ';'])) && url.username().is_empty();
    let mut url = url.filter(|url| is_one_url && is_host(url) && is_http(url)).ok_or_else(|| {
        let shown = shorten(text.rsplit('@').next().unwrap_or(text), 100);
        format!("`{shown}` is not one http or https URL; write a seed like https://example.org/")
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
        let texts = [
            "news",
            "12",
            "ftp://a.org",
            "a.org b.org",
            "a.org,b.org",
            "./site.d/x",
            "me:hunter2@a.org",
            "http://me:hunter2@a.org",
        ];
        texts.into_iter().for_each(|text| assert!(!parse(text).unwrap_err().contains("hunter2"), "{text}"));
    }

    #[test]
    fn the_same_seeds_come_from_every_way_to_list_them() {
        for text in [
            "# mine\n\na.org\n\"https://b.org/x,y\",\n",
            "My sites\nURL\na.org\nhttps://b.org/x,y",
            "name;url;referrer\nA;a.org;c.org\nB;https://b.org/x,y;c.org",
            "url,note\na.org,\"two\nlines\"\n\"https://b.org/x,y\",",
            "sep=,\n1,a.org\n2,\"https://b.org/x,y\"",
            "a.org\tThe first one\n- https://b.org/x,y",
            "https://a.org https://b.org/x,y",
            "a.org; https://b.org/x,y",
        ] {
            let seeds: Vec<String> = parse_list(text).unwrap().seeds.into_iter().map(String::from).collect();
            assert_eq!(seeds, ["https://a.org/", "https://b.org/x,y"], "{text}");
        }
    }

    #[test]
    fn what_is_ambiguous_is_named_by_its_line() {
        for text in [
            "a.org\nnews",
            "a.org\nhttps://b.org/my page.md",
            "\nhttp://a.org/x,1\nhttp://b.org/y,2",
            "a.org\nb.org,B,c.org",
            "Title\nhtp:/a.org\nb.org",
        ] {
            assert_eq!(parse_list(text).err().unwrap().0, 2, "{text}");
        }
    }
}
