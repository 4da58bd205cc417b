"""Study files, and the text of other tools."""
