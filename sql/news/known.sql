-- One row is a wording that the last build worked out and that an article still has.
SELECT last_wordings.* FROM (SELECT digest FROM reports) own RIGHT SEMI JOIN last_wordings ON last_wordings.digest = own.digest
