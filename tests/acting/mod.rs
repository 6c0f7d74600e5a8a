//! What plugins may do beyond notes and context: run programs, send the agent back, and the rest.
