//! `frequency`, `concordance`, `collocates` and `keyness` in the FROM of a user's query.
//!
//! Planning cannot wait for the store. So a call that has no rows yet fails its plan, is answered, and is planned again.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use datafusion::common::{DataFusionError, plan_err};
use datafusion::logical_expr::LogicalPlan;
use datafusion::logical_expr::planner::{PlannedRelation, RelationPlanner, RelationPlannerContext, RelationPlanning};
use datafusion::sql::parser::Statement;
use datafusion::sql::sqlparser::ast::{Expr, FunctionArg, FunctionArgExpr, TableFactor, Value};

use super::corpus::settings::Question;
use super::corpus::{self, Kind};
use crate::base::error::wrong_call;
use crate::base::report;
use crate::engine::{self, Engine};

#[derive(Debug, Default)]
pub(super) struct TableFunctions(Mutex<Calls>);

#[derive(Debug, Default)]
struct Calls {
    /// By their SQL.
    answered: HashMap<String, LogicalPlan>,
    waiting: Option<(String, Kind, Vec<FunctionArg>)>,
}

impl TableFunctions {
    fn calls(&self) -> MutexGuard<'_, Calls> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The engine's planner knows these.
    pub(super) async fn plan(&self, engine: &Engine, statement: Statement) -> Result<LogicalPlan> {
        *self.calls() = Calls::default();
        loop {
            let plan = engine.context().state().statement_to_plan(statement.clone()).await;
            let Some((call, kind, arguments)) = self.calls().waiting.take() else {
                return plan.map_err(engine::explain);
            };
            let listing = corpus::answer(&engine.in_this_process(), &question(kind, &arguments)?).await?;
            listing.notes.iter().for_each(report::say);
            engine.add_rows(&call_table(kind), listing.rows).await?;
            let rows = engine.context().table(call_table(kind)).await?.alias(kind.name())?;
            engine.forget(&[&call_table(kind)])?;
            self.calls().answered.insert(call, rows.into_unoptimized_plan());
        }
    }
}

/// The user may have a table with the function's own name.
fn call_table(kind: Kind) -> String {
    format!("rows_of_{}", kind.name())
}

impl RelationPlanner for TableFunctions {
    fn plan_relation(
        &self,
        relation: TableFactor,
        _: &mut dyn RelationPlannerContext,
    ) -> Result<RelationPlanning, DataFusionError> {
        if let TableFactor::Table { name, alias, args: Some(given), .. } = &relation
            && let Some(kind) = Kind::named(&name.to_string())
        {
            let (call, mut calls) = (relation.to_string(), self.calls());
            if let Some(rows) = calls.answered.get(&call) {
                return Ok(RelationPlanning::Planned(Box::new(PlannedRelation::new(rows.clone(), alias.clone()))));
            }
            calls.waiting = Some((call, kind, given.args.clone()));
            return plan_err!("{name} has no rows yet");
        }
        Ok(RelationPlanning::Original(Box::new(relation)))
    }
}

fn question(kind: Kind, arguments: &[FunctionArg]) -> Result<Question> {
    let (function, mut words, mut named) = (kind.name(), Vec::new(), BTreeMap::new());
    let known = [kind.parameters(), &["n", "page"]].concat();
    for argument in arguments {
        let (name, value) = match argument {
            FunctionArg::Unnamed(value) => (None, value),
            FunctionArg::Named { name, arg, .. } => (Some(name.value.to_lowercase()), arg),
            FunctionArg::ExprNamed { name, arg, .. } => (Some(name.to_string().to_lowercase()), arg),
        };
        let FunctionArgExpr::Expr(Expr::Value(value)) = value else {
            return Err(wrong_call(format!("{function} takes only constants, and text in single quotes: not {value}")));
        };
        let text = value.value.clone().into_string().unwrap_or_else(|| value.to_string());
        match name {
            _ if value.value == Value::Null => {}
            Some(name) if !known.contains(&name.as_str()) => {
                return Err(wrong_call(format!("{function} has no `{name}`. It takes: {}", known.join(", "))));
            }
            Some(name) => drop(named.insert(name, text)),
            None => words.push(text),
        }
    }
    match kind {
        Kind::Keyness if words.len() > 2 => return Err(wrong_call("keyness takes two conditions at most")),
        Kind::Keyness => named.extend(["where", "against"].map(str::to_owned).into_iter().zip(words.drain(..))),
        Kind::Collocates if words.len() == 2 && words[1].parse::<u32>().is_ok() => {
            named.extend(words.pop().map(|size| ("window".to_owned(), size)));
        }
        _ => {}
    }
    kind.question(words, &named, None)
}
