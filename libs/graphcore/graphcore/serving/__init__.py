"""What a long-running service needs beside its handlers."""
