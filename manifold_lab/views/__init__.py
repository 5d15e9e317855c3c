"""From settings to what each panel shows, as plain data."""
