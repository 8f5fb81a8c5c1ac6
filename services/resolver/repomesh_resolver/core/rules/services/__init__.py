"""Links between running services: fill the holes, find the host, match what is asked for."""
