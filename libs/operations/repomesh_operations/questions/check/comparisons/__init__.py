"""One module for each kind of change. Each says what that change does to a use."""
