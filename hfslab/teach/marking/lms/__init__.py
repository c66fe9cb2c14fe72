"""The files that Canvas and Moodle give, and those that they take back."""
