"""One module for each command, or family of commands. Each is loaded only when it is run."""
