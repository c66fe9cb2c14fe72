"""A lecture deck for each week, from the saved notebooks' own figures and questions."""
