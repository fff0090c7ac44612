//! Near spellings of a wrong name.

/// " Did you mean `x`?" for up to three close names, or nothing. Ties keep the order given.
pub(crate) fn did_you_mean(wrong: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let wrong = wrong.to_lowercase();
    let tolerance = (wrong.chars().count() / 3).clamp(1, 3);
    let mut close: Vec<(usize, String)> = Vec::new();
    for name in names {
        let lower = name.as_ref().to_lowercase();
        let distance = strsim::osa_distance(&wrong, &lower);
        if distance <= tolerance || (wrong.len() >= 4 && lower.contains(&wrong)) {
            close.push((distance, format!("`{}`", name.as_ref())));
        }
    }
    close.sort_by_key(|(distance, _)| *distance);
    close.dedup();
    let Some(&(best, _)) = close.first() else { return String::new() };
    let names: Vec<String> =
        close.into_iter().take(3).filter(|(distance, _)| *distance == best).map(|(_, name)| name).collect();
    format!(" Did you mean {}?", names.join(" or "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_close_names_are_suggested() {
        assert_eq!(did_you_mean("egdes", ["words", "edges"]), " Did you mean `edges`?");
        assert_eq!(did_you_mean("count", ["page_count", "link_count"]), " Did you mean `page_count` or `link_count`?");
        assert_eq!(did_you_mean("zebra", ["words", "edges"]), "");
    }
}
