"""For each lesson, its `EXERCISES` in order and its `QUIZ`. The tasks are in the lessons."""
