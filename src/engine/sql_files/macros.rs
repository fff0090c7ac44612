//! `{{ name(a, b) }}` stands for a piece of SQL in parentheses, with `a` and `b` in place of its `$arguments`.

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::{Captures, Regex};

/// A call that has no other inside it.
static CALL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{\{ *([a-z_0-9]+)\(([^{}]*)\) *\}\}").expect("valid"));
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$([a-z_0-9]+)").expect("valid"));

/// A macro that calls itself would never end.
const MOST_CALLS: usize = 100;

/// Gives a macro's arguments and its text.
type Definitions<'a> = &'a dyn Fn(&str) -> Result<(Vec<&'static str>, &'static str)>;

pub(super) fn expand(text: &str, definitions: Definitions) -> Result<String> {
    let mut sql = without_comments(text);
    for _ in 0..MOST_CALLS {
        if !sql.contains("{{") {
            return Ok(sql);
        }
        let call = CALL.captures(&sql).context("a macro is called as {{ name(argument, …) }}")?;
        let ((names, body), values) = (definitions(&call[1])?, arguments(&call[2]));
        ensure!(names.len() == values.len(), "the macro `{}` takes ({})", &call[1], names.join(", "));
        let value = |found: &Captures| match names.iter().position(|name| *name == &found[1]) {
            Some(place) => values[place].to_owned(),
            None => found[0].to_owned(),
        };
        let filled = format!("({})", PLACEHOLDER.replace_all(&without_comments(body), value));
        sql.replace_range(call.get_match().range(), &filled);
    }
    anyhow::bail!("there are over {MOST_CALLS} calls of macros; one may call itself")
}

fn without_comments(text: &str) -> String {
    text.lines().filter(|line| !line.trim_start().starts_with("--")).collect::<Vec<_>>().join("\n")
}

/// Cut at the commas that are in no parentheses.
fn arguments(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_cut = |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ',' && depth == 0
    };
    list.split(is_cut).map(str::trim).filter(|argument| !argument.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(text: &str) -> Result<String> {
        expand(text, &|name| match name {
            "add" => Ok((vec!["a", "ab"], "-- Adds $a.\n$a + $ab + $other")),
            "twice" => Ok((vec!["x"], "{{ add($x, $x) }}")),
            _ => Ok((vec![], "{{ again() }}")),
        })
    }

    #[test]
    fn macros_call_macros_and_leave_parameters_alone() {
        assert_eq!(expanded("SELECT {{ twice(f(1, 2)) }}").unwrap(), "SELECT ((f(1, 2) + f(1, 2) + $other))");
    }

    #[test]
    fn a_wrong_call_is_named() {
        let problem = |text| expanded(text).unwrap_err().to_string();
        assert_eq!(problem("{{ add(1) }}"), "the macro `add` takes (a, ab)");
        assert!(problem("{{ again() }}").contains("may call itself"));
        assert!(problem("{{ add }}").contains("is called as"));
    }
}
