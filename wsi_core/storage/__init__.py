"""Files on disk: arrays, tables, model folders, and their versions."""
