-- One row is a document that is new, or has changed since it got its topics.
SELECT subjects.* FROM (SELECT digest FROM all_verdicts) done RIGHT ANTI JOIN subjects ON subjects.digest = done.digest
