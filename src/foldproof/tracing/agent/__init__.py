"""Runs inside the user's interpreter, which may be old and may lack foldproof.

So this package imports only the standard library, itself by relative name, and what the script
has already loaded. It writes events; the host makes the record of them.
"""
