"""From files, cells and stored documents to odds, or to a refusal that names the place."""
