"""What each end of a message, route or call writes and reads.

`ends` starts from a site that a framework rule matched, so a file with no such site costs nothing.
`written` works backwards from the value that is sent, and `read` forwards from what arrives.
"""
