"""What every layer uses: errors, verdicts, options, files, hashes, JSON, the cache and SQLite."""
