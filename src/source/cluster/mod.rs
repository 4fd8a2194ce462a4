//! A read-only client that lists objects from an API server.
