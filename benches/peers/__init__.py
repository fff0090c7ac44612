"""What an engineer would use instead. Each module is a program, so that it is measured in a process of its own."""
