-- One row is a document that is new, or has changed since it got its topics.
SELECT document_states.* FROM (SELECT digest FROM saved_predictions) done RIGHT ANTI JOIN document_states ON document_states.digest = done.digest
