"""Files to records, with no database. `files` is the way in, and `formats` lists what can be read."""
