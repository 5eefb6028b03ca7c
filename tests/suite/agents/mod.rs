//! The agent hosts: payloads, replies, install and doctor.
