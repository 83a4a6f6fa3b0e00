"""From a request to bytes and back: the wire formats, the transports, and what their faults mean."""
