"""Durable work: a ledger of jobs in the database, carried out through DBOS."""
