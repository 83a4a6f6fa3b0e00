"""The records that judges get: fetching R-Judge's, taking a sample, and saying what their labels mean."""
