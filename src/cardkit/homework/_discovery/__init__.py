"""Discover what to grade: archives become files, then submissions, then students."""
