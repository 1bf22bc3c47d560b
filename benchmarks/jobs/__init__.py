"""Whole jobs: how many of some public tasks a customer can finish, by buttons or in free text."""
