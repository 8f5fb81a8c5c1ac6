"""Maven and Gradle, which share one space of `group:artifact` names."""
