//! Groups the documents that report one event.
