//! Steps under a limit that no command would accept, and with a file taken away.

use super::*;
use crate::store::{Location, is_gone};

/// Runs a test in a session whose `corpus` and `keywords` have this many long URLs.
async fn within(memory: usize, pages: usize, test: impl AsyncFnOnce(&Engine) -> Result<()>) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::connect(Location::Folder(folder.path().to_owned())).await.unwrap();
    let resources = Resources { budget: Budget { memory, cores: 1 }, spill: Some(folder.path().to_owned()) };
    let job = async |job: &Engine| {
        let engine = job.fresh(Tuning::AsWritten);
        let urls =
            format!("SELECT value AS page, repeat('u', 1500) || value AS url, 'tide' AS keyword FROM range({pages})");
        for (name, column) in [("corpus", "page"), ("keywords", "keyword")] {
            engine.add(name, engine.context().sql(&urls).await?.select_columns(&[column, "url"])?.into_view())?;
        }
        test(&engine).await
    };
    job(&Engine::start(&store, &resources, |_| {}, None).await.unwrap()).await.unwrap();
}

#[tokio::test]
async fn a_join_that_does_not_fit_is_run_again_as_one_that_sorts() {
    within(200_000_000, 90_000, async |engine| {
        let join = sql_file!("2_graph/page_keywords");
        let hashed = engine.query(join, &[]).await?.collect().await;
        assert!(shortage::is_out_of_memory(&hashed.unwrap_err().into()));
        assert_eq!(engine.add_step(join, &[]).await?, 90_000);
        Ok(())
    })
    .await;
}

#[tokio::test]
async fn a_step_that_lost_a_file_is_an_error_and_no_shorter_table() {
    within(200_000_000, 10, async |engine| {
        let mut pieces = Vec::new();
        for _ in 0..2 {
            let rows = engine.context().table("corpus").await?.execute_stream().await?;
            pieces.extend(engine.workspace.drain(rows, &Target::Draft(crate::store::Access::Scan)).await?);
        }
        let last = Path::parse(pieces[1].file.as_ref().unwrap())?;
        assert_eq!(engine.add_pieces("both", pieces).await?, 20);
        engine.workspace.scratch()?.0.delete(&[last]).await?;
        assert!(is_gone(&engine.context().table("both").await?.collect().await.unwrap_err().into()));
        Ok(())
    })
    .await;
}

#[tokio::test]
async fn a_file_that_goes_after_planning_is_gone_too() {
    within(200_000_000, 10, async |engine| {
        let rows = engine.context().table("corpus").await?.execute_stream().await?;
        let pieces = engine.workspace.drain(rows, &Target::Draft(crate::store::Access::Scan)).await?;
        let file = Path::parse(pieces[0].file.as_ref().unwrap())?;
        engine.add_pieces("draft", pieces).await?;
        let plan = engine.context().table("draft").await?.create_physical_plan().await?;
        engine.workspace.scratch()?.0.delete(&[file]).await?;
        engine.workspace.runtime.cache_manager.get_file_metadata_cache().clear();
        let error = datafusion::physical_plan::collect(plan, engine.context().task_ctx()).await.unwrap_err().into();
        assert!(is_gone(&error), "{error:?}");
        Ok(())
    })
    .await;
}
