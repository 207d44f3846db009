"""The rules app. It uses no Django, no I/O, no clock and no global random state."""
