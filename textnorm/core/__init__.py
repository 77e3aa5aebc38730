"""What everything else builds on: the stage protocol, edits, chains, errors and word edges."""
