"""Where the study is stated: the question, the dataset cards, and all of it as text."""
