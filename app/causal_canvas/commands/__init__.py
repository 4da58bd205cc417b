"""One module for each command. Each has `run(arguments)`, and is imported only when it is called."""
