"""A term's marks: class lists, submissions, the marker, written answers, feedback and uploads.

It needs the extra `teach`. `term.mark_term` is the whole job, and a good place to start reading.
"""
