"""Tell apart the services that share one manifest, such as the `main` packages of a Go module.

`entries` finds where programs may start, `reach` what code each runs, and `owners` which of them
are services, and whose each route, call and message is. Packages and symbols stay the manifest's.
"""
