"""What the table keeps on disk: the journal, its backups and ledger, and taught pictures."""
