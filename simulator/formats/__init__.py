"""Files of records, in and out: one module a format, and what their readers share."""
