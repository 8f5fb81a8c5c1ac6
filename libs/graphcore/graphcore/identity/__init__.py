"""Every key, hash and canonical URL is built here, and pinned by fixed vectors in the tests.

A spelling that two places build differently is a missing edge that nothing reports.
"""
