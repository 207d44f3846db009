"""Random faults while all kinds of work go on. Its results must equal those of an undisturbed service."""
